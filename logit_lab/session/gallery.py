"""The built-in scenes."""

from dataclasses import replace
from functools import cache

import msgspec
from msgspec import Struct

from logit_lab.analysis.cache import ResultCache, use_cache
from logit_lab.components.blocks import make_box, make_text
from logit_lab.datasets.catalog import DATA_DIRECTORY
from logit_lab.protocol.blocks import Block
from logit_lab.session.state import State
from logit_lab.settings.scenes import Scene, decode_scenes
from logit_lab.views.page import PageContext, Workspace, hide_parts
from logit_lab.views.registry import SCENE_PAGE_SLUGS
from logit_lab.views.scenes import build_scene_card

SCENES_PATH = DATA_DIRECTORY / "scenes.json"
# What building the gallery computes. A class that opens one scene need not compute it again.
GALLERY_RESULTS = ResultCache()


class GalleryEntry(Struct):
    """What data/scenes.json holds about a scene, beyond the scene file format."""

    name: str
    section: str
    playlist: str = ""  # a static site's lecture has its own


class Gallery(Struct):
    scenes: list[GalleryEntry]


@cache
def load_gallery() -> list[tuple[GalleryEntry, Scene]]:
    content = SCENES_PATH.read_bytes()
    scenes, _ = decode_scenes(content, SCENE_PAGE_SLUGS, is_limited=False)
    entries = msgspec.json.decode(content, type=Gallery).scenes
    return [
        (entry, replace(scene, id=entry.name)) for entry, scene in zip(entries, scenes, strict=True)
    ]


def get_built_in_scenes() -> dict[str, Scene]:
    return {scene.id: scene for _, scene in load_gallery()}


@cache
def build_gallery() -> list[Block]:
    """The same for every visitor, and so built once.

    A card shows its question, and not its answer.
    """
    sections: dict[str, list[Block]] = {}
    with use_cache(GALLERY_RESULTS):
        for entry, scene in load_gallery():
            state = State(scene.get_page(scene.question_index)).merge(
                scene.get_patch(scene.question_index)
            )
            view = state.page.build(state.settings, PageContext(Workspace()))
            card = build_scene_card(scene, hide_parts(view, state.settings.view.hidden_parts))
            sections.setdefault(entry.section, []).append(card)
    return [
        make_box("section", make_text(t"<h2>{title}</h2>"), make_box("cards", *cards))
        for title, cards in sections.items()
    ]
