"""The current page as a file, for the app and the command line alike."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import msgspec

from logit_lab.assets import read_installed_asset
from logit_lab.components.blocks import OptionalBlock, make_box
from logit_lab.exports.web_page import export_web_page
from logit_lab.limits import InputError
from logit_lab.protocol.base import make_series
from logit_lab.protocol.blocks import Block, Box, Collapsible, Plot, Text, Transport
from logit_lab.protocol.messages import Response
from logit_lab.session.lecture import capture_scene, get_open_scene, list_stage_indices
from logit_lab.session.state import State
from logit_lab.settings.scenes import Scene, encode_scenes
from logit_lab.views.page import Page, PageContext, View, hide_parts, iterate_blocks
from logit_lab.views.page_layout import arrange_view
from logit_lab.views.stage_banner import build_offline_banner

MAX_EXPORTED_TEXT_FRAMES = 51  # a web page holds the arithmetic of this many steps
PLAIN_BUTTON = re.compile(
    r'<button type="button" class="plain" data-operation="[^"]*">(\d+)</button>'
)
OPERATION_MARKUP = re.compile(r'<button type="button"[^>]*>.*?</button>| data-operation="[^"]*"')


def list_export_formats(page: Page) -> dict[str, str]:
    """Return each format's title, by file suffix."""
    return {
        "html": "Web page",
        **{suffix: each.title for suffix, each in page.exports.items()},
        "json": "Scene file",
    }


def export_page(
    state: State, suffix: str, read_asset: Callable[[str], str] = read_installed_asset
) -> bytes:
    if suffix not in (formats := list_export_formats(state.page)):
        offered = ", ".join(f".{each}" for each in formats)
        raise InputError(
            f"The {state.page_slug} page exports as {offered}. "
            "Pictures and videos are made in the app."
        )
    if suffix == "html":
        return export_web_page(*build_offline_responses(state), read_asset)
    if suffix == "json":
        return encode_scenes([capture_scene(state)])
    return state.page.exports[suffix].build(state.settings)


def build_offline_responses(state: State) -> tuple[list[Response], int]:
    """Return a response for each stage, and the index of the one on screen."""
    scene, view = capture_scene(state), state.settings.view
    current = min(view.stage if get_open_scene(state) else 0, len(scene.stages) - 1)
    indices = sorted({*list_stage_indices(scene, is_presenting=True), current})
    responses = []
    for index in indices:
        staged = State(scene.get_page(index), workspace=state.workspace).merge(
            scene.get_patch(index)
        )
        staged = state if index == current else staged
        if not any(stage.patch for stage in scene.stages):  # no stage unfolds the derivation
            staged = staged.merge({"derivation_length": 9})
        responses.append(_build_offline_response(staged, scene, index, len(indices) > 1))
    return responses, indices.index(current)


def _build_offline_response(state: State, scene: Scene, index: int, has_arrows: bool) -> Response:
    """The page without whatever needs Python to answer it."""
    context = PageContext(state.workspace)
    view = hide_parts(state.page.build(state.settings, context), state.settings.view.hidden_parts)
    banner = build_offline_banner(scene, index, has_arrows)
    html_by_id: dict[str, list[str]] = {}
    if view.timeline and _list_frame_texts(view):
        for value in view.timeline.values[:MAX_EXPORTED_TEXT_FRAMES].tolist():
            settings = state.merge({view.timeline.name: value}).settings
            for text in _list_frame_texts(state.page.build(settings, context)):
                html_by_id.setdefault(text.id, []).append(_strip_operations(text.html))
    main, side, (top, footer) = (
        [block and _make_offline(block, html_by_id) for block in area]
        for area in (view.main, view.side, (view.top, view.footer))
    )
    root = make_box(
        "",
        arrange_view(
            replace(view, controls=(), main=main, side=side, top=top, footer=footer), banner
        ),
    )
    cost = None if view.cost is None else make_series(view.cost)
    return Response(root, state.page_slug, scene.title, "", view.timeline, cost)


def _list_frame_texts(view: View) -> list[Text]:
    return [
        b
        for b in iterate_blocks([*view.main, *view.side])
        if isinstance(b, Text) and b.valid_frame_index is not None
    ]


def _strip_operations(html: str) -> str:
    return OPERATION_MARKUP.sub("", PLAIN_BUTTON.sub(r"\1", html))


def _make_offline(block: Block, html_by_id: Mapping[str, list[str]]) -> OptionalBlock:
    if isinstance(block, Box | Collapsible):
        children = [_make_offline(child, html_by_id) for child in block.children]
        return msgspec.structs.replace(block, children=list(filter(None, children)))
    if isinstance(block, Plot):
        gestures = [gesture for gesture in block.gestures if gesture.frame_positions is not None]
        return msgspec.structs.replace(block, gestures=gestures)
    if isinstance(block, Text) and (html := _strip_operations(block.html)):
        return msgspec.structs.replace(block, html=html, html_by_frame=html_by_id.get(block.id, []))
    return block if isinstance(block, Transport) else None
