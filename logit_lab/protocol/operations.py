"""What the visitor can do. The browser sends these, and an unknown one is an error."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from logit_lab.protocol.base import TaggedRecord

type Coordinate = Annotated[float, Meta(ge=-1e200, le=1e200)]
type Index = Annotated[int, Meta(ge=0)]


class ChangeSetting(TaggedRecord, frozen=True):
    """A control's text, for one setting or for one item of a list."""

    name: str
    label: str = ""  # as the visitor sees it, for an error message
    value: str = ""
    index: Index | None = None
    displayed_items: tuple[float, ...] = ()  # the whole list, in case it is still automatic
    item_count: Index = 1  # that `value` replaces, from `index` on
    is_live: bool = False  # whether the pointer is still down


class ApplySettings(TaggedRecord, frozen=True):
    values: dict[str, str]  # by setting name, in their text form


class Seek(TaggedRecord, frozen=True):
    """Where the player has come to rest."""

    name: Literal["step", "sweep_lam", "threshold"]
    value: float


class Gesture(TaggedRecord, frozen=True):
    name: str
    path: Annotated[list[tuple[Coordinate, Coordinate]], Meta(min_length=1)]  # in the plot's units
    is_first: bool
    is_live: bool


class RunAction(TaggedRecord, frozen=True):
    """One of the current page's `actions`."""

    name: str


class EditCell(TaggedRecord, frozen=True):
    row: Index
    column: Index  # after the features come the label and the weight
    value: str = ""


class DeleteRow(TaggedRecord, frozen=True):
    row: Index


class Navigate(TaggedRecord, frozen=True):
    page: str
    autoplay: bool = False


class FollowHistory(TaggedRecord, frozen=True):
    """The browser's Back or Forward button has changed the page."""

    page: str


class Undo(TaggedRecord, frozen=True):
    pass


class Redo(TaggedRecord, frozen=True):
    pass


class ShowDialog(TaggedRecord, frozen=True):
    """With no name, it closes the dialog and dismisses the notices."""

    name: Literal["", "share", "export", "paste", "cells", "delete"] = ""


class OpenScene(TaggedRecord, frozen=True):
    name: str
    present: bool = False
    stage: Index = 0


class TogglePart(TaggedRecord, frozen=True):
    name: Annotated[str, Meta(pattern="^[a-z0-9-]{1,24}$")]


class EditStages(TaggedRecord, frozen=True):
    action: Literal[
        "begin", "end", "select", "add", "update", "duplicate", "earlier", "later", "remove"
    ]
    index: Index = 0  # of the stage to select


class ChangeStage(TaggedRecord, frozen=True):
    """A field of the stage that is being edited."""

    field: Literal[
        "title",
        "role",
        "text",
        "notes",
        "play_from",
        "kind",
        "options",
        "truth",
        "measure",
        "low",
        "high",
    ]
    value: str = ""


class AdvanceScene(TaggedRecord, frozen=True):
    """To the next or the previous stage."""

    offset: Literal[-1, 1]


class AddScene(TaggedRecord, frozen=True):
    name: str = ""  # of a built-in scene; without one, the current page


class MoveScene(TaggedRecord, frozen=True):
    id: str
    offset: Literal[-1, 1]


class RemoveScene(TaggedRecord, frozen=True):
    id: str


class Download(TaggedRecord, frozen=True):
    """The current page in a format, or "data" or "scenes"."""

    format: str


class SendChunk(TaggedRecord, frozen=True):
    """A part of a blob that a later operation names. Hosts limit the size of one message."""

    key: str
    offset: Index
    content: np.ndarray  # of bytes


class OpenTable(TaggedRecord, frozen=True):
    key: str = ""
    file_name: str = ""


class OpenSceneFile(TaggedRecord, frozen=True):
    key: str = ""
    file_name: str = ""


class ChangeFileOption(TaggedRecord, frozen=True):
    file_key: str
    name: str
    value: str = ""  # JSON, or the text of a text input


class DismissFile(TaggedRecord, frozen=True):
    """Forget the file that could not be read."""


class RestoreWork(TaggedRecord, frozen=True):
    """The browser's stored work, whose blobs came before it, for a session that is new."""

    url: str | None  # set where an earlier session was lost, and the address has changed since
    workspace: str | None
    scene_keys: list[str]


class DeleteWork(TaggedRecord, frozen=True):
    pass


type PageOperation = (
    ChangeSetting | ApplySettings | Seek | Gesture | RunAction | EditCell | DeleteRow
)
type Operation = (
    PageOperation
    | Navigate
    | FollowHistory
    | Undo
    | Redo
    | ShowDialog
    | OpenScene
    | AdvanceScene
    | TogglePart
    | EditStages
    | ChangeStage
    | AddScene
    | MoveScene
    | RemoveScene
    | Download
    | SendChunk
    | OpenTable
    | OpenSceneFile
    | ChangeFileOption
    | DismissFile
    | RestoreWork
    | DeleteWork
)
