"""Scenes: a page with its settings, its data and a question. A file holds one, or a list."""

import json
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from msgspec import Struct

from logit_lab.datasets.serialization import decode_dataset, encode_dataset
from logit_lab.formatting import quote_text
from logit_lab.limits import MAX_FILE_BYTES, InputError, LimitExceededError, check_file_size
from logit_lab.settings.codecs import TextCodec
from logit_lab.settings.links import FORMAT_VERSION, decode_query, drop_missing_data, encode_query
from logit_lab.settings.migrations import migrate_patch
from logit_lab.settings.schema import OWN_DATA_FIELDS, SettingsPatch, parse_setting
from logit_lab.settings.stages import (
    UNSTAGED_SETTINGS,
    Stage,
    load_stages,
    make_question_stages,
    store_stage,
)

MAX_SCENES = 100
HOME_PAGE = "descent"
TEXT_FIELDS = ("title", "question", "answer")


@dataclass(frozen=True, eq=False)
class Scene:
    page: str
    patch: SettingsPatch  # any data of its own is in it
    title: str = ""
    stages: tuple[Stage, ...] = (Stage(),)
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def question_index(self) -> int:
        """That of the first stage that is a question, or else 0."""
        return next((i for i, stage in enumerate(self.stages) if stage.role == "question"), 0)

    @property
    def question(self) -> str:
        return self.stages[self.question_index].text

    @property
    def answer(self) -> str:
        return next((stage.text for stage in self.stages if stage.role == "answer"), "")

    def get_page(self, stage_index: int) -> str:
        return self.stages[stage_index].page or self.page

    def get_patch(self, stage_index: int) -> SettingsPatch:
        return {"hidden_parts": (), **self.patch, **self.stages[stage_index].patch}


class StoredScene(Struct, omit_defaults=True):
    """Loosely typed, so that one bad field costs a notice and not the scene."""

    title: Any = ""
    question: Any = ""  # with `answer`, it stands for `stages` in version 1
    answer: Any = ""
    stages: Any = None
    page: Any = None
    settings: Any = None
    data: msgspec.Raw = msgspec.field(default_factory=msgspec.Raw)


class SceneFile(Struct):
    format: Literal["logit-lab-scenes"]
    scenes: list[msgspec.Raw]
    version: Any = None


def encode_scenes(scenes: Sequence[Scene], is_limited: bool = True) -> bytes:
    encoded = [msgspec.Raw(msgspec.json.encode(_store_scene(scene))) for scene in scenes]
    content = msgspec.json.encode(SceneFile("logit-lab-scenes", encoded, FORMAT_VERSION))
    if is_limited and len(content) > MAX_FILE_BYTES:
        raise LimitExceededError(
            f"That file would pass the limit of {MAX_FILE_BYTES >> 20} MB, and never open again."
        )
    return content


def _store_scene(scene: Scene) -> dict[str, object]:
    query = encode_query({n: v for n, v in scene.patch.items() if n not in UNSTAGED_SETTINGS})
    query.pop("v", None)
    stages = list(map(store_stage, scene.stages))
    stored: dict[str, object] = {
        "title": scene.title,
        "page": scene.page,
        "settings": query,
        "stages": stages,
    }
    if data := scene.patch.get(OWN_DATA_FIELDS.get(scene.patch.get("source", ""), "")):
        stored["data"] = msgspec.Raw(encode_dataset(data))
    return stored


def decode_scenes(
    content: bytes, page_slugs: Collection[str], is_limited: bool = True
) -> tuple[list[Scene], list[str]]:
    """Return the scenes in a file, and a notice about each part that could not be used."""
    check_file_size(len(content) * is_limited)
    try:
        text = content.decode(json.detect_encoding(content))
        file = msgspec.json.decode(text, type=SceneFile)
    except msgspec.ValidationError as error:
        raise InputError("That is not a Logit Lab scene file.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            "That is not a scene file: it is not JSON, or it was cut short."
        ) from error
    scenes, notices = [], []
    if is_limited and len(file.scenes) > MAX_SCENES:
        del file.scenes[MAX_SCENES:]
        notices.append(f"Only the first {MAX_SCENES} scenes were read, which is the limit.")
    for number, raw in enumerate(file.scenes, start=1):
        try:
            stored = msgspec.json.decode(raw, type=StoredScene)
        except ValueError:
            problems = ["It is not a scene, and was left out."]
        else:
            scene, problems = _load_scene(stored, file.version, page_slugs)
            scenes.append(scene)
        notices += [f"Scene {number}: {problem}" for problem in problems]
    if not scenes:
        raise InputError("The file holds no scene.")
    return scenes, notices


def _load_scene(
    stored: StoredScene, version: object, page_slugs: Collection[str]
) -> tuple[Scene, list[str]]:
    query = stored.settings if isinstance(stored.settings, dict) else {}
    patch, notices = decode_query(query | {"v": version})
    if stored.settings not in (None, query):
        notices.append("settings must be a table of names and values; it was ignored.")
    if len(stored.data):
        try:
            source = "drawn" if patch.get("source") == "drawn" else "upload"
            patch |= {"source": source, OWN_DATA_FIELDS[source]: decode_dataset(stored.data)}
        except ValueError as error:
            notices.append(f"data must be {error}; it was ignored.")
    notices += drop_missing_data(patch)
    texts = dict.fromkeys(TEXT_FIELDS, "")
    for name in TEXT_FIELDS:
        try:
            texts[name] = parse_setting(TextCodec(), str(getattr(stored, name)), name)
        except InputError as error:
            notices.append(str(error))
    page = HOME_PAGE if stored.page is None else str(stored.page)
    if page not in page_slugs:
        notices.append(f"There is no page {quote_text(page)}; it opens on the {HOME_PAGE} page.")
        page = HOME_PAGE
    stages, problems = ((), []) if stored.stages is None else load_stages(stored.stages)
    for stage in stages:
        if stage.page and stage.page not in page_slugs:
            problems.append(f"There is no page {quote_text(stage.page)}; its stage was left out.")
    stages = tuple(stage for stage in stages if not stage.page or stage.page in page_slugs)
    stages = stages or make_question_stages(texts["question"], texts["answer"])
    return Scene(
        page, migrate_patch(version, page, patch), texts["title"], stages
    ), notices + problems
