"""Builders of the layers in `protocol.layers`."""

import hashlib
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from logit_lab.components.palette import MARKER_CORNERS
from logit_lab.protocol.base import SeriesLike, make_series
from logit_lab.protocol.layers import LabelLayer, LineLayer, MarkerLayer, MarkerStyle

OFF_AXIS = 1e200  # beyond any axis
type Alignment = Literal["left", "center", "right"]


def make_line(
    x: SeriesLike, y: SeriesLike, color: str = "ink", width: float = 2.5, **style: Any
) -> LineLayer:
    return LineLayer(make_series(x), make_series(y), color, width, **style)


def make_polyline(
    points: ArrayLike, color: str = "ink", width: float = 2.5, **style: Any
) -> LineLayer:
    """A line through `points`, of shape (n, 2)."""
    x, y = np.transpose(points)
    return make_line(x, y, color, width, **style)


def make_horizontal_line(y: float, color: str = "muted", is_dashed: bool = True) -> LineLayer:
    return make_line([-OFF_AXIS, OFF_AXIS], [y, y], color, 1.2, is_dashed=is_dashed)


def make_vertical_line(x: float, color: str = "muted") -> LineLayer:
    return make_line([x, x], [-OFF_AXIS, OFF_AXIS], color, 1.2, is_dashed=True)


def make_rectangle(
    xs: tuple[float, float], ys: tuple[float, float], color: str, opacity: float
) -> LineLayer:
    return make_line(
        np.take(xs, [0, 1, 1, 0]), np.take(ys, [0, 0, 1, 1]), color, 0, fill_opacity=opacity
    )


def make_markers(
    x: SeriesLike,
    y: SeriesLike,
    color: str = "accent",
    radius: float = 6,
    symbol: str = "circle",
    **style: Any,
) -> MarkerLayer:
    marker_style = MarkerStyle(color, MARKER_CORNERS[symbol])
    return MarkerLayer(make_series(x), make_series(y), marker_style, radius, **style)


def make_marker(
    point: ArrayLike,
    color: str = "accent",
    radius: float = 6,
    symbol: str = "circle",
    **style: Any,
) -> MarkerLayer:
    x, y = np.asarray(point)
    return make_markers(x, y, color, radius, symbol, **style)


def make_label(
    x: SeriesLike,
    y: SeriesLike,
    text: str,
    color: str = "ink",
    align: Alignment = "left",
    offset: tuple[float, float] = (8, -8),
    max_width: float | None = None,
) -> LabelLayer:
    return LabelLayer(make_series(x), make_series(y), text, color, align, offset, max_width)


def make_point_label(
    point: ArrayLike,
    text: str,
    color: str = "ink",
    align: Alignment = "left",
    offset: tuple[float, float] = (12, -9),
) -> LabelLayer:
    x, y = np.asarray(point)
    return make_label(x, y, text, color, align, offset)


def compute_cache_key(*arrays: np.ndarray) -> str:
    """A digest of what a static layer shows, so that it is repainted only if that changes."""
    return hashlib.sha1(
        b"".join(array.tobytes() for array in arrays), usedforsecurity=False
    ).hexdigest()
