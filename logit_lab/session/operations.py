"""What each operation does to the state. These functions are pure."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace

import logit_lab.protocol.operations as ops
from logit_lab.analysis.files import FileContent, SourceFile
from logit_lab.formatting import replace_unprintable
from logit_lab.protocol.messages import ProtocolError
from logit_lab.protocol.operations import Operation
from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.session.lecture import (
    add_scenes,
    advance_lecture,
    capture_scene,
    import_scenes,
    move_scene,
    open_nearest_scene,
    open_scene,
)
from logit_lab.session.stage_editing import change_stage, edit_stages
from logit_lab.session.state import State
from logit_lab.session.uploads import change_file_option, open_source_file
from logit_lab.settings.codecs import AutoCodec, Codec, ListCodec
from logit_lab.settings.scenes import HOME_PAGE, TEXT_FIELDS, decode_scenes
from logit_lab.settings.schema import SPECS, Settings, SettingsPatch, get_codec, parse_setting
from logit_lab.views.data.editor import edit_table
from logit_lab.views.registry import PAGES, SCENE_PAGE_SLUGS
from logit_lab.views.stage_banner import GUESS_GESTURE


def apply_operation(
    state: State, operation: Operation, get_blob: Callable[[str], bytes]
) -> tuple[State, list[str]]:
    """Return the new state, and notices for the visitor."""
    match operation:
        case ops.Navigate(page=slug, autoplay=autoplay):
            state = replace(state, page_slug=_look_up(PAGES, slug, "page").slug)
            return (state.merge({"step": 0}) if autoplay else state), []
        case ops.FollowHistory(page=slug):
            return open_nearest_scene(state, slug if slug in PAGES else HOME_PAGE), []
        case ops.Seek(name=name, value=value):
            return state.merge(
                {name: parse_setting(get_codec(name), repr(value), SPECS[name].label)}
            ), []
        case ops.OpenScene(name=name, present=present, stage=stage_index):
            state = state.merge({"is_presenting": True}) if present else state
            return open_scene(state.replace_workspace(edited_stage=None), name, stage_index), []
        case ops.AdvanceScene(offset=offset):
            return advance_lecture(state.replace_workspace(edited_stage=None), offset), []
        case ops.EditStages():
            return edit_stages(state, operation), []
        case ops.ChangeStage():
            return change_stage(state, operation), []
        case ops.AddScene(name=""):
            return add_scenes(state, [capture_scene(state)]).merge(dict.fromkeys(TEXT_FIELDS)), []
        case ops.AddScene(name=name):
            scene = _look_up(get_built_in_scenes(), name, "scene")
            return add_scenes(state, [replace(scene, id=secrets.token_hex(8))]), []
        case ops.MoveScene(id=scene_id, offset=offset):
            return move_scene(state, scene_id, offset), []
        case ops.RemoveScene(id=scene_id):
            return move_scene(state, scene_id, None), []
        case ops.OpenSceneFile(key=key):
            scenes, notices = decode_scenes(get_blob(key), SCENE_PAGE_SLUGS)
            return import_scenes(state, scenes), notices
        case ops.OpenTable(key=key, file_name=name):
            return open_source_file(
                state, SourceFile(FileContent(key, replace_unprintable(name), get_blob(key)))
            )
        case ops.ChangeFileOption():
            return change_file_option(state, operation)
        case ops.DismissFile():
            return state.replace_workspace(rejected_source=None), []
    return state.apply_change(_compute_patch(state, operation)), []


def _compute_patch(state: State, operation: Operation) -> SettingsPatch:
    settings, page = state.settings, state.page
    match operation:
        case ops.ChangeSetting():
            return {operation.name: _parse_control(settings, operation)}
        case ops.ApplySettings(values=values):
            return {
                name: parse_setting(_get_codec(name), text, SPECS[name].label)
                for name, text in values.items()
            }
        case ops.TogglePart(name=name):
            return {"hidden_parts": tuple(sorted({*settings.view.hidden_parts} ^ {name}))}
        case ops.Gesture(name=name, path=path) if name == GUESS_GESTURE:
            start = path[0] if operation.is_first else settings.view.guessed_line[:2] or path[0]
            return {"guessed_line": (*start, *path[-1])}
        case ops.Gesture(name=name):
            return _look_up(page.gestures, name, "gesture")(settings, operation)
        case ops.RunAction(name=name):
            return _look_up(page.actions, name, "action")(settings)
        case ops.EditCell() | ops.DeleteRow():
            return edit_table(settings, operation)
    raise ProtocolError(f"The operation {type(operation).__name__} has no handler.")


def _parse_control(settings: Settings, operation: ops.ChangeSetting) -> object:
    """An item replaces its place in the current list, which an earlier change may have altered."""
    codec = _get_codec(operation.name)
    label = operation.label or SPECS[operation.name].label
    if operation.index is None:
        return parse_setting(codec, operation.value, label)
    list_codec = codec.codec if isinstance(codec, AutoCodec) else codec
    if not isinstance(list_codec, ListCodec) or operation.index >= len(operation.displayed_items):
        raise ProtocolError(f"The setting {operation.name} has no item {operation.index}.")
    items = list(settings.get(operation.name) or ())
    has_probe = operation.name == "feature_values" and settings.view.probe  # it overrides two items
    if len(items) != len(operation.displayed_items) or has_probe:
        items = list(operation.displayed_items)
    texts = operation.value.split(",") if operation.item_count > 1 else [operation.value]
    items[operation.index : operation.index + len(texts)] = [
        parse_setting(list_codec.item_codec, text, label) for text in texts
    ]
    return parse_setting(list_codec, list_codec.format(items), label)


def _get_codec(name: str) -> Codec:
    if (codec := _look_up(SPECS, name, "setting").codec) is None:
        raise ProtocolError(f"The setting {name} cannot be set from text.")
    return codec


def _look_up[T](registry: Mapping[str, T], name: str, kind: str) -> T:
    if name not in registry:
        raise ProtocolError(f"There is no {kind} {name!r}.")
    return registry[name]
