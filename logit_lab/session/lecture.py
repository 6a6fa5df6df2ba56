"""Moving through scenes and their stages, and making a scene from the current page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from logit_lab.analysis.splits import load_split
from logit_lab.datasets.catalog import CATALOG, BundledData
from logit_lab.limits import InputError, LimitExceededError
from logit_lab.session.gallery import get_built_in_scenes, load_gallery
from logit_lab.session.state import MAX_HELD_ROWS, State, count_own_rows
from logit_lab.settings.scenes import MAX_SCENES, Scene, encode_scenes
from logit_lab.settings.schema import NAMES_BY_LINK_KEY, OWN_DATA_FIELDS, SPECS
from logit_lab.settings.stages import Stage, make_question_stages

OWN_SCENE_PREFIX = "my"
KEPT_ACROSS_SCENES = ("is_presenting", "show_presenter")


def get_playlist(state: State, name: str) -> dict[str, Scene]:
    """Return the list that the scene `name` is in.

    Outside any scene, the visitor's own comes first.
    """
    own = {
        f"{OWN_SCENE_PREFIX}{index}": scene for index, scene in enumerate(state.workspace.scenes)
    }
    playlists = {entry.name: entry.playlist for entry, _ in load_gallery()}
    if own and name not in playlists:
        return own
    playlist = playlists.get(name, next(iter(playlists.values())))
    return {entry.name: scene for entry, scene in load_gallery() if entry.playlist == playlist}


def get_open_scene(state: State) -> Scene | None:
    view = state.settings.view
    scene = get_playlist(state, view.scene).get(view.scene)
    if scene and view.stage < len(scene.stages) and scene.get_page(view.stage) == state.page_slug:
        return scene
    return None


def get_open_stage(state: State) -> Stage | None:
    scene = get_open_scene(state)
    return scene.stages[state.settings.view.stage] if scene else None


def list_stage_indices(scene: Scene, is_presenting: bool) -> list[int]:
    """A lecture skips the challenges."""
    indices = [i for i, stage in enumerate(scene.stages) if not (is_presenting and stage.goal)]
    return indices or [0]


def open_scene(state: State, name: str, stage_index: int = 0) -> State:
    """The scene's settings replace all others, but the visitor's own data stays within reach."""
    playlist = get_playlist(state, name)
    name = name or next(iter(playlist))
    if not (scene := playlist.get(name)):
        raise InputError("That scene is no longer in your list.")
    stage_index = min(stage_index, len(scene.stages) - 1)
    kept = {each: value for each in KEPT_ACROSS_SCENES if (value := state.settings.get(each))}
    opened = State(scene.get_page(stage_index), workspace=state.workspace).merge(
        {
            **state.get_own_data(),
            **scene.get_patch(stage_index),
            **kept,
            "scene": name,
            "stage": stage_index,
        }
    )
    if opened.get_own_data().get("upload") is not state.get_own_data().get("upload"):
        opened = opened.replace_workspace(source=None, is_edited=False)
    return opened.replace_workspace(rejected_source=None)


def move_to_stage(state: State, scene: Scene, index: int) -> State:
    """What the visitor has changed stays, unless the old stage or the new one sets it."""
    names = {
        *scene.stages[state.settings.view.stage].patch,
        *scene.stages[index].patch,
        "hidden_parts",
    }
    patch = scene.get_patch(index)
    if scene.get_page(index) != state.page_slug or scene.stages[index].goal:
        return open_scene(state, state.settings.view.scene, index)
    state = replace(state, overrides=state.overrides.remove(names))
    return state.merge({name: patch[name] for name in names & patch.keys()} | {"stage": index})


def advance_lecture(state: State, offset: int) -> State:
    """Go to the next or the previous stage, which may be in another scene."""
    view, scene = state.settings.view, get_open_scene(state)
    playlist = get_playlist(state, view.scene)
    if scene:
        indices = list_stage_indices(scene, view.is_presenting)[::offset]
        if later := [i for i in indices if (i - view.stage) * offset > 0]:
            return move_to_stage(state, scene, later[0])
    names = list(playlist)
    index = names.index(view.scene) + offset if view.scene in names else 0
    if not 0 <= index < len(names):
        return state
    stage_indices = list_stage_indices(playlist[names[index]], view.is_presenting)
    return open_scene(state, names[index], stage_indices[-1 if offset < 0 and scene else 0])


def open_nearest_scene(state: State, slug: str) -> State:
    """Go to the page `slug` or, while presenting, to the nearest scene that is on it."""
    view = state.settings.view
    playlist = get_playlist(state, view.scene)
    names = list(playlist)
    candidates = [name for name, scene in playlist.items() if scene.page == slug]
    if view.is_presenting and view.scene in playlist and candidates:
        return open_scene(
            state,
            min(candidates, key=lambda name: abs(names.index(name) - names.index(view.scene))),
        )
    return replace(state, page_slug=slug)


def add_scenes(state: State, scenes: Sequence[Scene]) -> State:
    combined = (*state.workspace.scenes, *scenes)
    if (
        len(combined) > MAX_SCENES
        or count_own_rows(each.patch for each in combined) > MAX_HELD_ROWS
    ):
        raise LimitExceededError(
            f"A list holds up to {MAX_SCENES} scenes and {MAX_HELD_ROWS:,} rows of data."
        )
    return state.replace_workspace(scenes=combined)


def import_scenes(state: State, scenes: Sequence[Scene]) -> State:
    """Append a file's scenes, unless the list has them in that order. A single scene opens."""
    existing, imported = (
        [encode_scenes([scene], is_limited=False) for scene in each]
        for each in (state.workspace.scenes, scenes)
    )
    starts = (i for i in range(len(existing)) if existing[i : i + len(imported)] == imported)
    if (start := next(starts, len(existing))) == len(existing):
        state = add_scenes(state, scenes)
    return open_scene(state, f"{OWN_SCENE_PREFIX}{start}") if len(scenes) == 1 else state


def move_scene(state: State, scene_id: str, offset: int | None) -> State:
    """Move one of the visitor's scenes by `offset`, or remove it if that is None."""
    scenes = list(state.workspace.scenes)
    for index, scene in enumerate(state.workspace.scenes):
        if scene.id == scene_id:
            del scenes[index]
            if offset is not None:
                scenes.insert(max(0, index + offset), scene)
    return state.replace_workspace(scenes=tuple(scenes)).merge({"scene": ""})


def resolve_settings(state: State) -> dict[str, Any]:
    """Return every linked setting, with the automatic ones at their current values."""
    settings, page, split = state.settings, state.page, load_split(state.settings.data)
    patch = {name: settings.get(name) for name in NAMES_BY_LINK_KEY.values() if name != "drawing"}
    resolved = {"standardize": split.is_standardized(settings.model), **page.resolve(settings)}
    automatic = [SPECS[name].link_key for name in resolved if patch[name] is None]
    patch |= resolved | {
        "frozen_keys": tuple(dict.fromkeys([*settings.view.frozen_keys, *automatic]))
    }
    if page.tabs and settings.view.active_tab not in page.tabs:
        patch["active_tab"] = next(iter(page.tabs))
    if name := OWN_DATA_FIELDS.get(settings.data.source):
        patch[name] = split.dataset
    if isinstance(entry := CATALOG.get(settings.data.source), BundledData):
        patch["columns"] = settings.data.columns or entry.default_columns
    if settings.view.scene not in get_built_in_scenes():
        patch |= {"scene": "", "stage": 0}  # the visitor's own list is not in a link
    return patch


def capture_scene(state: State) -> Scene:
    """Return the current page as a scene.

    An open scene's stages stay, unless its texts were retyped.
    """
    view, patch = state.settings.view, resolve_settings(state)
    title = f"{state.page.title}: {load_split(state.settings.data).dataset.title[:100]}"
    scene = get_open_scene(state) or Scene(state.page_slug, {}, title)
    title = scene.title if view.title is None else view.title
    question = scene.question if view.question is None else view.question
    answer = scene.answer if view.answer is None else view.answer
    if (question, answer) != (scene.question, scene.answer) or not get_open_scene(state):
        return Scene(state.page_slug, patch, title, make_question_stages(question, answer))
    staged = {name for stage in scene.stages for name in stage.patch}
    if staged & {"learning_rate", "lam", "degree", "standardize", "optimizer", "source"}:
        staged |= {"frozen_keys", *map(NAMES_BY_LINK_KEY.__getitem__, patch["frozen_keys"])}
    patch = {name: value for name, value in patch.items() if name not in staged}
    return Scene(scene.page, {**scene.patch, **patch}, title, scene.stages)
