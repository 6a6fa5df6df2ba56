"""Building the stages of one of the visitor's own scenes."""

import secrets
from dataclasses import replace
from typing import Any

import msgspec

from logit_lab.limits import InputError
from logit_lab.protocol.operations import ChangeStage, EditStages
from logit_lab.session.lecture import (
    OWN_SCENE_PREFIX,
    add_scenes,
    capture_scene,
    get_open_scene,
    open_scene,
    resolve_settings,
)
from logit_lab.session.state import State
from logit_lab.settings.codecs import AutoCodec, RealCodec, TextCodec
from logit_lab.settings.scenes import Scene
from logit_lab.settings.schema import MAX_STAGES, OWN_DATA_FIELDS, parse_setting
from logit_lab.settings.stages import MAX_OPTIONS, UNSTAGED_SETTINGS, Goal, Prediction, Stage

OPTIONAL_NUMBER = AutoCodec(RealCodec(-1e12, 1e12))


def get_edited_scene(state: State) -> tuple[Scene, int] | None:
    """Return it with the index of its selected stage."""
    scene_id, index = state.workspace.edited_stage or ("", 0)
    return next(((each, index) for each in state.workspace.scenes if each.id == scene_id), None)


def edit_stages(state: State, operation: EditStages) -> State:
    if operation.action == "begin":
        return _begin_editing(state)
    if operation.action == "end" or not (edited := get_edited_scene(state)):
        return state.replace_workspace(edited_stage=None)
    scene, index = edited
    stages = list(scene.stages)
    match operation.action:
        case "select":
            index = min(operation.index, len(stages) - 1)
        case "update":
            stages[index] = _capture_stage(state, scene, stages[index])
        case "add" | "duplicate":
            if len(stages) == MAX_STAGES:
                raise InputError(f"A scene has up to {MAX_STAGES} stages.")
            is_copy = operation.action == "duplicate"
            stages.insert(
                index + 1, stages[index] if is_copy else _capture_stage(state, scene, Stage())
            )
            index += 1
        case "earlier" | "later":
            stage = stages.pop(index)
            index = max(0, min(index + (1 if operation.action == "later" else -1), len(stages)))
            stages.insert(index, stage)
        case "remove" if len(stages) > 1:
            del stages[index]
            index = min(index, len(stages) - 1)
    return _show_stage(_store_scene(state, replace(scene, stages=tuple(stages)), index))


def change_stage(state: State, operation: ChangeStage) -> State:
    if not (edited := get_edited_scene(state)):
        return state
    (scene, index), name = edited, operation.field
    text: str = parse_setting(TextCodec(), operation.value, name.capitalize())
    if name == "title":
        return _store_scene(state, replace(scene, title=text), index)
    stage = scene.stages[index]
    prediction, goal = stage.prediction or Prediction("number"), stage.goal or Goal("")
    changes: dict[str, Any] = {name: text}
    if name == "play_from":
        changes = {name: parse_setting(OPTIONAL_NUMBER, text, "Play from")}
    elif name in ("kind", "options", "truth"):
        options = [each.strip() for each in text.split(";") if each.strip()][:MAX_OPTIONS]
        fields = msgspec.structs.asdict(prediction) | {name: options if name == "options" else text}
        changes = {"prediction": msgspec.convert(fields, Prediction) if fields["kind"] else None}
    elif name in ("measure", "low", "high"):
        value = text if name == "measure" else parse_setting(OPTIONAL_NUMBER, text, "The goal")
        goal = msgspec.structs.replace(goal, **{name: value})
        changes = {"goal": goal if goal.measure else None}
    stages = (*scene.stages[:index], replace(stage, **changes), *scene.stages[index + 1 :])
    return _store_scene(state, replace(scene, stages=stages), index)


def _begin_editing(state: State) -> State:
    """A built-in scene is copied, and a page outside any scene becomes a new one."""
    scene, index = get_open_scene(state), state.settings.view.stage
    if scene not in state.workspace.scenes:
        scene, index = (
            (replace(scene, id=secrets.token_hex(8)), index) if scene else (capture_scene(state), 0)
        )
        state = add_scenes(state, [scene])
    assert scene
    return _show_stage(state.replace_workspace(edited_stage=(scene.id, index)))


def _capture_stage(state: State, scene: Scene, stage: Stage) -> Stage:
    """Its patch is what differs from the scene's own settings."""
    patch = resolve_settings(state)
    own_field = OWN_DATA_FIELDS.get(patch["source"])
    if own_field and patch[own_field] is not scene.patch.get(own_field):
        raise InputError("A scene holds one upload or drawing. Start another scene for this one.")
    base = State(state.page_slug).merge(scene.patch).settings
    patch = {n: v for n, v in patch.items() if n not in UNSTAGED_SETTINGS and v != base.get(n)}
    patch["hidden_parts"] = state.settings.view.hidden_parts
    return replace(
        stage, patch=patch, page="" if state.page_slug == scene.page else state.page_slug
    )


def _store_scene(state: State, scene: Scene, index: int) -> State:
    scenes = tuple(scene if each.id == scene.id else each for each in state.workspace.scenes)
    return state.replace_workspace(scenes=scenes, edited_stage=(scene.id, index))


def _show_stage(state: State) -> State:
    scene_id, index = state.workspace.edited_stage or ("", 0)
    position = [each.id for each in state.workspace.scenes].index(scene_id)
    return open_scene(state, f"{OWN_SCENE_PREFIX}{position}", index)
