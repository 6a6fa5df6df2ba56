"""One color and one marker for each class, the same in points, regions, bars and legends."""

import cmath
import math
from string.templatelib import Template

from logit_lab.protocol.layers import MarkerStyle

# Okabe and Ito's colors first, then Paul Tol's: both are made for color-blind readers. The blue is
# lightened, to have a contrast of over 3.8 on both themes.
CLASS_COLORS = (
    "#2585d3", "#e68a00", "#009e73", "#cc79a7", "#56b4e9", "#d5400e", "#b5a300", "#7b5fd0",
    "#8c613c", "#7f8c99", "#aa4499", "#44aa99", "#ee6677", "#117733", "#4455dd", "#b03060",
    "#99bb22", "#225f6b", "#dd9977", "#9999ee",
)  # fmt: skip
PINNED_RUN_COLORS = {
    "A": "#d63a9a",
    "B": "#0a9a9a",
    "C": "#9a8200",
}  # pinned: unlike the first classes
TEST_COLOR, PENALTY_COLOR = "#e0521f", "#7f8c99"


def _make_polygon(corner_count: int, turn: float, *radii: float) -> list[list[float]]:
    points = (
        cmath.rect(radii[i % len(radii)], math.tau * (i / corner_count + turn))
        for i in range(corner_count)
    )
    return [[round(point.real, 2), round(point.imag, 2)] for point in points]


# Plotly's name for each marker, and its corners for the canvas, where y runs downward.
MARKER_CORNERS = {
    "circle": [],
    "triangle-up": _make_polygon(3, -1 / 4, 1.6),
    "square": _make_polygon(4, 1 / 8, 1.25),
    "diamond": _make_polygon(4, 0, 1.3),
    "triangle-down": _make_polygon(3, 1 / 4, 1.6),
    "star": _make_polygon(10, -1 / 4, 1.5, 0.7),
    "pentagon": _make_polygon(5, -1 / 4, 1.15),
    "triangle-left": _make_polygon(3, 1 / 2, 1.6),
    "star-diamond": _make_polygon(8, 0, 1.5, 0.65),
    "triangle-right": _make_polygon(3, 0, 1.6),
}


def get_class_symbol(k: int) -> str:
    return list(MARKER_CORNERS)[k % len(MARKER_CORNERS)]


def get_class_style(k: int) -> MarkerStyle:
    return MarkerStyle(CLASS_COLORS[k], MARKER_CORNERS[get_class_symbol(k)])


def make_swatch(k: int, name: str) -> Template:
    """A class's marker, and then `name`."""
    corners = " ".join(f"{x},{y}" for x, y in get_class_style(k).corners)
    shape = t'<polygon points="{corners}"/>' if corners else t'<circle r="1.1"/>'
    attributes = t'viewBox="-1.45 -1.45 2.9 2.9" fill="{CLASS_COLORS[k]}" aria-hidden="true"'
    return t'<svg class="swatch" {attributes}>{shape}</svg>{name}'
