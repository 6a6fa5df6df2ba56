"""The tree that a view is made of. `html` fields hold only the output of `render_html`."""

from typing import Any

import numpy as np

from logit_lab.protocol.base import Part, Record, Series
from logit_lab.protocol.layers import Layer, ModelSpec
from logit_lab.protocol.operations import ChangeFileOption, ChangeSetting, OpenSceneFile, OpenTable


class Slot(Record, frozen=True):
    """The content of the next element with `data-slot`, at each frame.

    It is a number, or one of `texts`, or else the CSS variable --fraction.
    """

    values: Series
    precisions: Series | None = None  # decimals; if negative, of the mantissa in e notation
    texts: list[str] | None = None


class Box(Part, frozen=True):
    children: list[Block]
    css_class: str = ""
    id: str = ""


class Collapsible(Part, frozen=True):
    id: str  # its title
    children: list[Block]


class Dialog(Part, frozen=True):
    id: str  # its title
    children: list[Block]


class Text(Part, frozen=True):
    html: str
    slots: list[Slot]
    css_class: str = ""
    id: str = ""
    valid_frame_index: int | None = None  # the one frame that it describes, if it is not live
    html_by_frame: list[str] = []  # in an exported page, for the first frames
    frame_range: tuple[int, int] | None = None  # it is shown from the first, and until the second


class Transport(Part, frozen=True):
    id: str  # the accessible name of its slider
    speed: int
    labels: list[str]  # of the frames


class ProbeSpec(Record, frozen=True):
    model: ModelSpec
    features: list[str]
    classes: list[str]
    colors: list[str]
    pinned: tuple[float, ...]


class GestureSpec(Record, frozen=True):
    name: str
    handle: list[float] | None = None  # without one, anywhere on the plot will do
    frame_positions: np.ndarray | None = None  # if set, it moves the player to the nearest x


class Plot(Part, frozen=True):
    id: str
    description: str
    figure: dict[str, Any]  # Plotly's
    layers: list[Layer]
    is_animated: bool
    probe: ProbeSpec | None = None
    gestures: list[GestureSpec] = []
    zoom: tuple[float, ...] | None = None  # None where the plot cannot be zoomed
    marker_track: list[np.ndarray] | None = None  # in 3D: x, y and z by frame, from −0.5 to 0.5
    result_text: str = ""  # the rest of the description, which a stage's hiding removes
    is_thumbnail: bool = False


class Control(Part, frozen=True):
    """It sends `operation`, with its text as the `value`."""

    id: str
    operation: ChangeSetting | ChangeFileOption
    name: str  # the accessible name
    caption_html: str
    value: str
    hint: str


class TextInput(Control, frozen=True):
    is_live: bool = False  # whether it reports at each keystroke


class Toggle(Control, frozen=True):
    pass


class Slider(Control, frozen=True):
    stops: np.ndarray
    is_live: bool  # whether it reports during the drag


class Choice(Control, frozen=True):
    """A select, or radio buttons."""

    html: str
    css_class: str = ""


class FileInput(Part, frozen=True):
    """A file picker or, if `is_text`, a box to paste into."""

    id: str  # its label
    operation: OpenTable | OpenSceneFile
    max_bytes: int
    is_text: bool = False


type Block = (
    Box
    | Collapsible
    | Dialog
    | Text
    | Transport
    | Plot
    | TextInput
    | Toggle
    | Slider
    | Choice
    | FileInput
)
