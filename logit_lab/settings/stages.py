"""The stages of a scene, and their form in a file."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from logit_lab.formatting import replace_unprintable
from logit_lab.limits import MAX_TEXT_LENGTH
from logit_lab.settings.links import decode_query, encode_query
from logit_lab.settings.schema import MAX_STAGES, SettingsPatch

MAX_OPTIONS = 6
UNSTAGED_SETTINGS = ("scene", "stage", "is_presenting", "drawing", "upload")

type Role = Literal["setup", "question", "answer"]
type Sentence = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]


class Prediction(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the class commits to. `truth` is the right option or number, and a line needs none."""

    kind: Literal["option", "number", "line"]
    options: Annotated[tuple[Sentence, ...], Meta(max_length=MAX_OPTIONS)] = ()
    truth: Sentence = ""


class Goal(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A challenge is solved when a measure of the page is from `low` to `high`."""

    measure: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class Stage:
    text: str = ""
    role: Role = "setup"
    patch: SettingsPatch = field(default_factory=dict)  # over the scene's own
    page: str = ""  # if it is not the scene's
    notes: str = ""
    play_from: float | None = None  # the player runs from here to the stage's own position
    prediction: Prediction | None = None
    goal: Goal | None = None


class StoredStage(Struct, omit_defaults=True, forbid_unknown_fields=True):
    text: Sentence = ""
    role: Role = "setup"
    settings: dict[str, Any] = msgspec.field(default_factory=dict)
    page: str = ""
    notes: Sentence = ""
    play_from: float | None = None
    predict: Prediction | None = None
    goal: Goal | None = None


def make_question_stages(question: str, answer: str) -> tuple[Stage, ...]:
    """The stages of a scene that has only these texts, as every scene of version 1 has."""
    return Stage(question, "question"), *[Stage(answer, "answer")] * bool(answer)


def store_stage(stage: Stage) -> StoredStage:
    query = encode_query(stage.patch)
    query.pop("v", None)
    return StoredStage(
        stage.text,
        stage.role,
        dict(query),
        stage.page,
        stage.notes,
        stage.play_from,
        stage.prediction,
        stage.goal,
    )


def load_stages(items: object) -> tuple[tuple[Stage, ...], list[str]]:
    """Return the valid stages, and a notice about each part that could not be used."""
    if not isinstance(items, list):
        return (), ["stages must be a list; it was ignored."]
    stages, notices = (
        [],
        [f"Only the first {MAX_STAGES} stages were read."] * (len(items) > MAX_STAGES),
    )
    for number, item in enumerate(items[:MAX_STAGES], start=1):
        try:
            stored = msgspec.convert(item, StoredStage)
        except msgspec.ValidationError as error:
            notices.append(f"Stage {number} was left out: {error}.")
            continue
        patch, problems = decode_query(stored.settings)
        notices += [f"Stage {number}: {problem}" for problem in problems]
        patch = {name: value for name, value in patch.items() if name not in UNSTAGED_SETTINGS}
        text, notes = map(replace_unprintable, (stored.text, stored.notes))
        stages.append(
            Stage(
                text,
                stored.role,
                patch,
                stored.page,
                notes,
                stored.play_from,
                stored.predict,
                stored.goal,
            )
        )
    return tuple(stages), notices
