"""The state that an address describes."""

from dataclasses import replace

from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.session.lecture import (
    OWN_SCENE_PREFIX,
    get_playlist,
    open_scene,
)
from logit_lab.session.state import State
from logit_lab.settings.links import decode_query, drop_missing_data, split_link
from logit_lab.settings.migrations import migrate_patch
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.settings.schema import OWN_DATA_FIELDS, SettingsPatch
from logit_lab.views.page import Workspace
from logit_lab.views.registry import PAGES


def get_base_url(url: str) -> str:
    """Return the app's root, with a trailing slash, from the address of any of its pages."""
    path = url.partition("#")[0].partition("?")[0].removesuffix("index.html").rstrip("/")
    root, _, last = path.rpartition("/")
    return f"{root if last in PAGES else path}/"


def needs_stored_work(url: str) -> bool:
    """Whether the address refers to work that only the visitor's browser has."""
    _, query = split_link(url)
    is_missing = query.get("data") in OWN_DATA_FIELDS and not query.get("drawn")
    return is_missing or query.get("scene", "").startswith(OWN_SCENE_PREFIX)


def create_state_from_url(
    url: str, own_data: SettingsPatch, workspace: Workspace
) -> tuple[State, list[str]]:
    """Return the state, and a notice about each part of `url` that could not be used."""
    slug, query = split_link(url)
    patch, notices = decode_query(query)
    scene = get_built_in_scenes().get(patch.get("scene", ""))
    patch = migrate_patch(query.get("v"), slug, patch)
    if scene and query.get("v") == "1":
        patch["stage"] = scene.question_index
    patch = {
        **own_data,
        **{
            n: v for n, v in (scene.patch if scene else {}).items() if n in OWN_DATA_FIELDS.values()
        },
        **{name: value for name, value in patch.items() if name != "drawing" or value},
    }
    awaits_upload = patch.get("source") == "upload" and not patch.get("upload")
    notices += drop_missing_data(patch)
    state = State(
        slug if slug in PAGES else HOME_PAGE, workspace=workspace, awaits_upload=awaits_upload
    )
    # A typed address, which has no version, may be just a scene's name.
    if "v" not in query and (name := patch.get("scene")) and name in get_playlist(state, name):
        state = open_scene(state, name, patch.pop("stage", 0))
    if "source" not in patch and state.page.example and not awaits_upload:
        linked = {name: value for name, value in patch.items() if name not in own_data}
        state = replace(state, overrides=state.overrides.adopt_example(state.page, linked))
    return state.merge(patch), notices
