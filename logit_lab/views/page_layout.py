"""What surrounds every view: the navigation, a scene's question, the tools and the notices."""

from collections.abc import Iterable, Sequence

from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_box,
    make_button,
    make_change,
    make_local_button,
    make_text,
)
from logit_lab.components.markup import Content
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.operations import EditStages, Navigate, Redo, ShowDialog, Undo
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.settings.schema import ViewSettings
from logit_lab.views.page import Page, View

MAX_NOTICES = 8


def arrange_view(view: View, banner: OptionalBlock = None, tools: OptionalBlock = None) -> Block:
    summary = make_text(view.summary, "summary", "summary") if view.summary else None
    areas = {
        "banner": [banner],
        "top": [view.top, tools],
        "controls": view.controls,
        "main": view.main,
        "side": view.side,
        "footer": [summary, view.footer],
    }
    boxes = (make_box(area, *blocks, id=area) for area, blocks in areas.items() if any(blocks))
    flags = {
        "bare": not any(view.controls),
        "no-side": not any(view.side),
        "no-main": not any(view.main),
    }
    classes = " ".join(name for name, is_set in flags.items() if is_set)
    return make_box(f"screen {view.layout} {classes}", *boxes, id="screen")


def get_page_path(slug: str) -> str:
    """Relative to the app's root."""
    return "" if slug == HOME_PAGE else slug


def build_navigation(pages: Iterable[Page], current: Page, can_undo: bool, can_redo: bool) -> Block:
    links = [
        t'<a data-path="{get_page_path(page.slug)}" '
        t"{format_operation_attribute(Navigate(page.slug))}"
        t"{page is current and t' aria-current="page"'}>"
        t"{page.is_lesson and f'{number} '}{page.title}</a>"
        for number, page in enumerate(pages, start=1)
    ]
    history = [
        make_button("↶", Undo(), "plain", name="Undo", shortcut="Control+z", is_enabled=can_undo),
        make_button("↷", Redo(), "plain", name="Redo", shortcut="Control+y", is_enabled=can_redo),
    ]
    themes = [
        make_local_button(f"{name.title()} theme", f"theme-{name}", "plain")
        for name in ("system", "light", "dark")
    ]
    delete = make_button("Delete stored work", ShowDialog("delete"), "plain")
    menu = (
        t'<details class="menu"><summary aria-label="Menu">⋮</summary><div>{themes}{delete}</div>'
        t"</details>"
    )
    return make_text(
        t'<i class="logo"></i><nav>{links}</nav>{history}{menu}', "navigation", "navigation"
    )


def build_tools(view: ViewSettings, has_controls: bool) -> Block:
    buttons: list[Content] = [
        bool(view.hidden_parts)
        and not view.scene
        and make_button("Show all", make_change(hidden_parts=())),
        make_button("Share", ShowDialog("share")),
        make_button("Export", ShowDialog("export")),
        make_button("Stages", EditStages("begin"), name="Stages: build a scene from this page"),
        make_button("Present", make_change(is_presenting=True), shortcut="p"),
    ]
    if view.is_presenting:
        buttons = [
            has_controls
            and make_button(
                "Controls", make_change(show_controls=not view.show_controls), shortcut="c"
            ),
            make_local_button("Notes", "presenter"),
            make_button("Exit", make_change(is_presenting=False), shortcut="Escape"),
        ]
    return make_text(buttons, "row tools", "tools")


def build_notices(notices: Sequence[str]) -> OptionalBlock:
    if not notices:
        return None
    lines = [t"<p>{notice}</p>" for notice in notices[:MAX_NOTICES]]
    if len(notices) > MAX_NOTICES:
        lines.append(t"<p>And {len(notices) - MAX_NOTICES} more.</p>")
    return make_text(
        t'<div role="alert">{lines}</div>{make_button("OK", ShowDialog())}', "notices", "notices"
    )


def build_message_view(title: str, message: str, controls: Sequence[OptionalBlock] = ()) -> View:
    text = make_text(t'<p role="alert">{message}</p>', "status separable")
    return View(top=make_text(t"<h1>{title}</h1>"), controls=controls, main=[text], side=[])
