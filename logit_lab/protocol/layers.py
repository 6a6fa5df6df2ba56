"""What the player paints on a plot's canvas. A color is a hex code, or a role in the theme."""

from typing import Literal

import numpy as np

from logit_lab.protocol.base import Part, Record, Series

type Corners = list[list[float]]  # of a marker of radius 1; none for a circle


class DerivedTermSpec(Record, frozen=True):
    function: Literal["multiply", "sin", "log", "hypot"]
    power: int  # of the function's result
    operands: list[list[float]]  # each is a·x + b·y + c, in the plot's units


class RowScores(Record, frozen=True):
    """The whole model, of which the plot shows a slice."""

    weights: Series  # a row for each score, a column for each term
    terms: np.ndarray  # a row for each plotted example


class ModelSpec(Record, frozen=True):
    weights: Series  # a row for each score; a column for each of `powers`, then of `derived`
    powers: list[list[int]]  # of the two scaled coordinates, in each term
    derived: list[DerivedTermSpec]
    mean: list[float]
    scale: list[float]
    class_count: int
    focus: int | None  # a class that is set against the rest,
    threshold: Series  # and the log-odds from which it is predicted
    rows: RowScores | None


class MarkerStyle(Record, frozen=True):
    color: str
    corners: Corners


class PointSet(Record, frozen=True):
    x: np.ndarray
    y: np.ndarray
    labels: np.ndarray
    is_hollow: np.ndarray
    styles: list[MarkerStyle]
    radius: float
    is_crowded: bool
    row_indices: np.ndarray | None = None  # among the plotted examples, if these are only some


class LineLayer(Part, frozen=True):
    """A NaN breaks the line. A trail has a point for each frame, and ends at the current one."""

    x: Series
    y: Series
    color: str
    width: float
    is_dashed: bool = False
    opacity: float = 1
    fill_opacity: float = 0
    is_trail: bool = False
    has_arrowhead: bool = False


class MarkerLayer(Part, frozen=True):
    x: Series
    y: Series
    style: MarkerStyle
    radius: float
    is_hollow: bool = False
    has_stem: bool = False  # a vertical line down to y = 0


class LabelLayer(Part, frozen=True):
    x: Series
    y: Series
    text: str
    color: str
    align: Literal["left", "center", "right"]
    offset: tuple[float, float]  # in pixels
    max_width: float | None = None  # in the plot's units
    text_by_frame: list[str] = []  # in place of `text`
    number: Series | None = None  # it follows `text`,
    precisions: Series | None = None  # with these decimals, as in a `Slot`


class LinksLayer(Part, frozen=True):
    """Curved lines, each as thick as its value is far from 0."""

    endpoints: np.ndarray  # x and y of the start and of the end, for each line
    values: Series  # from −1 to 1
    colors: tuple[str, str]  # for negative values and for positive ones


class ImageLayer(Part, frozen=True):
    """Values on a grid, row by row from the top: smooth with `levels`, and else square pixels."""

    values: Series
    column_count: int
    limits: tuple[float, ...]
    colors: tuple[str, str] = ("accent", "accent")  # for negative values and for positive ones
    opacity: float = 1
    full_scale: float = 1  # the absolute value that gets the whole color
    levels: Series | None = None  # of contours
    contour_color: str = "ink"
    contour_width: float = 1
    cache_key: str = ""  # if set, the layer is painted once and kept


class FieldLayer(Part, frozen=True):
    model: ModelSpec
    color: str  # of the boundary
    width: float
    class_colors: list[str] | None = None  # None for the boundary alone
    shaded_class: int | None = None  # None for the likeliest
    levels: list[float] = []  # of the thin contours, as log-odds
    cache_key: str = ""


class CurvesLayer(Part, frozen=True):
    """With one feature: the probability of each class that has a color."""

    model: ModelSpec
    colors: list[str | None]
    width: float


class PointsLayer(Part, frozen=True):
    points: PointSet
    cache_key: str


class ErrorsLayer(Part, frozen=True):
    points: PointSet
    model: ModelSpec


class ResidualsLayer(Part, frozen=True):
    """An arrow of p − y at each training point; with over two classes, that of its own class."""

    points: PointSet
    model: ModelSpec


class ScoresLayer(Part, frozen=True):
    """Each point at the log-odds of `focus`: above the S-curve if it is of that class."""

    points: PointSet
    model: ModelSpec
    focus: int
    limit: float  # a score beyond ± this is drawn there


class HighlightLayer(Part, frozen=True):
    points: PointSet
    indices: Series  # into `points`; −1 for none
    color: str


type Layer = (
    LineLayer
    | MarkerLayer
    | LabelLayer
    | LinksLayer
    | ImageLayer
    | FieldLayer
    | CurvesLayer
    | PointsLayer
    | ErrorsLayer
    | ResidualsLayer
    | ScoresLayer
    | HighlightLayer
)
