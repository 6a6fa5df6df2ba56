"""From a state to the blocks on the screen."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from logit_lab.components.blocks import OptionalBlock, make_box, make_text
from logit_lab.components.parts import list_parts, make_parts_clickable
from logit_lab.limits import InputError
from logit_lab.protocol.blocks import Box
from logit_lab.session.downloads import list_export_formats
from logit_lab.session.gallery import build_gallery, get_built_in_scenes
from logit_lab.session.lecture import (
    advance_lecture,
    capture_scene,
    get_open_scene,
    get_open_stage,
    get_playlist,
    list_stage_indices,
    resolve_settings,
)
from logit_lab.session.stage_editing import get_edited_scene
from logit_lab.session.state import History, State
from logit_lab.settings.links import format_query
from logit_lab.settings.schema import GROUPS, SPECS, SettingsPatch
from logit_lab.views.data.upload import build_cells_dialog, build_paste_dialog
from logit_lab.views.dialogs import build_delete_dialog, build_export_dialog, build_share_dialog
from logit_lab.views.page import PageContext, View, hide_parts
from logit_lab.views.page_layout import (
    arrange_view,
    build_message_view,
    build_navigation,
    build_tools,
)
from logit_lab.views.registry import PAGES
from logit_lab.views.scenes import build_view_thumbnail
from logit_lab.views.shared_controls import build_model_controls
from logit_lab.views.stage_banner import add_guessed_line, build_banner
from logit_lab.views.stage_editor import build_stage_editor

# When a link asks for too much, one of these is reset, or else more and more of them.
FALLBACK_RESET_ORDER = (
    "probe", "feature_values", "terms", "columns", "initial_weights", "pinned_runs",
    "show_cross_validation", "active_tab", "step_count", "optimizer", "degree", "row_count",
    "standardize",
)  # fmt: skip


def build_page_view(state: State, privacy_note: str = "") -> View:
    return state.page.build(
        state.settings,
        PageContext(state.workspace, build_gallery, get_built_in_scenes().values(), privacy_note),
    )


def list_fallback_states(state: State, last_working: State | None) -> Iterator[tuple[State, str]]:
    """Yield states to try when `state` cannot be shown, each with what to tell the visitor."""
    if last_working and last_working.page_slug == state.page_slug and last_working != state:
        yield last_working, "The last settings still stand."
    patch = state.overrides.get_patch(state.page)
    names = [name for name in FALLBACK_RESET_ORDER if name in patch]
    for reset in [[name] for name in names] + [names[:count] for count in range(2, len(names) + 1)]:
        labels = ", ".join(SPECS[name].label for name in reset)
        yield (
            replace(state, overrides=state.overrides.remove(reset)),
            f"Set back to the default: {labels}.",
        )


def build_fallback_view(state: State, error: InputError) -> View:
    """A page that cannot be shown offers the controls that could change that."""
    data, model = state.settings.data, state.settings.model
    try:
        controls = build_model_controls(data, model)
    except InputError:
        controls = []
    return build_message_view("No picture yet", str(error), controls)


def get_link_settings(state: State) -> SettingsPatch:
    """The data, the model and the run in full. A view's defaults are left to the format version."""
    defaults = State(state.page_slug).settings
    items = resolve_settings(state).items()
    return {
        name: value
        for name, value in items
        if GROUPS[name] != "view" or value != defaults.get(name)
    }


def build_dialog(name: str, state: State, view: View, page_url: str) -> OptionalBlock:
    if name == "share":
        url = page_url + format_query(get_link_settings(state))
        return build_share_dialog(
            url, state.settings.data, capture_scene(state), len(state.workspace.scenes)
        )
    if name == "export":
        return build_export_dialog(list_export_formats(state.page), view.timeline is not None)
    if name == "cells":
        return build_cells_dialog(state.workspace)
    return {"paste": build_paste_dialog, "delete": build_delete_dialog}[name]() if name else None


def apply_stage(state: State, view: View) -> View:
    """Remove what is hidden. In a scene, the stage's text replaces the page's own lesson."""
    settings, scene = state.settings.view, get_open_scene(state)
    names = [*settings.hidden_parts, *["lesson"] * bool(scene)]
    if settings.is_presenting and scene and not settings.show_controls:
        names += ["tabs", "buttons"]
    view = hide_parts(view, names)
    if scene and settings.hidden_parts:
        view = replace(view, summary=None)
    return add_guessed_line(view, scene, settings) if scene else view


def _build_stage_bar(state: State, view: View) -> OptionalBlock:
    settings, scene = state.settings.view, get_open_scene(state)
    if (edited := get_edited_scene(state)) and not settings.is_presenting:
        parts = list_parts([view.top, *view.main, *view.side, view.footer])
        return build_stage_editor(*edited, parts, settings.hidden_parts)
    names = list(get_playlist(state, settings.scene))
    position = f"{names.index(settings.scene) + 1} / {len(names)}" if scene else ""
    stage_indices = list_stage_indices(scene, settings.is_presenting) if scene else []
    return build_banner(scene, stage_indices, position, state.settings)


def build_presenter(state: State) -> Box:
    stage, following = get_open_stage(state), advance_lecture(state, 1)
    next_stage, thumbnail = None if following is state else get_open_stage(following), None
    with suppress(InputError):
        if next_stage:
            thumbnail = build_view_thumbnail(
                apply_stage(following, build_page_view(following)), "next"
            )
    return make_box(
        "presenter",
        make_text(t"<small>Now</small><p>{stage and stage.text}</p>"),
        make_text(t"<small>Notes</small><p>{(stage and stage.notes) or '–'}</p>", "notes"),
        make_text(t"<small>Next</small><p>{next_stage.text if next_stage else 'The end.'}</p>"),
        thumbnail,
    )


def build_root(state: State, view: View, history: History, *overlays: OptionalBlock) -> Box:
    settings, tools, banner, navigation = state.settings.view, None, None, None
    is_presenting = settings.is_presenting and state.page.can_be_scene
    if state.page.can_be_scene:
        tools, banner = build_tools(settings, bool(view.controls)), _build_stage_bar(state, view)
        view = apply_stage(state, view)
    if get_edited_scene(state) and not is_presenting:
        main, side = (
            list(map(make_parts_clickable, filter(None, area))) for area in (view.main, view.side)
        )
        view = replace(
            view, main=main, side=side, footer=view.footer and make_parts_clickable(view.footer)
        )
    if is_presenting:
        view = replace(view, controls=view.controls if settings.show_controls else ())
        if get_open_scene(state):  # the tools take no row of their own
            banner, tools = make_box("with-action", banner, tools), None
    else:
        navigation = build_navigation(
            PAGES.values(), state.page, bool(history.past), bool(history.future)
        )
    return make_box(
        "presenting" if is_presenting else "",
        navigation,
        arrange_view(view, banner, tools),
        *overlays,
    )
