"""A boundary that is set by hand: on the plane with its handles, and as a surface."""

from collections.abc import Sequence

import numpy as np

import core
from logit_lab.analysis.landscape import make_grid
from logit_lab.analysis.manual_boundary import ManualBoundary
from logit_lab.components.numbers import format_significant
from logit_lab.components.palette import CLASS_COLORS, TEST_COLOR
from logit_lab.components.parts import tag_part, tag_parts
from logit_lab.figures.data_plot import build_data_plot
from logit_lab.figures.layers import (
    make_horizontal_line,
    make_marker,
    make_point_label,
    make_polyline,
    make_vertical_line,
)
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import (
    escape_plotly_text,
    make_figure_3d,
    make_plot,
    make_scatter_3d,
    make_surface,
)
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import Layer
from logit_lab.settings.schema import ViewSettings

MAX_POINTS_3D = 500


def _label_contours(boundary: ManualBoundary) -> list[Layer]:
    """Each label is on its contour, some way along the boundary from the arrow."""
    w, normal = boundary.w, boundary.normal
    if boundary.feature_count == 1 or not w @ normal:
        return []
    tangent = np.array([-w[1], w[0]]) / np.hypot(*(w[::-1] / boundary.spans))
    start = boundary.arrow_base + 0.4 * tangent
    probabilities = (0.01, 0.1, 0.5, 0.9, 0.99)
    points = start + np.outer(core.logit(probabilities), normal) / (w @ normal)
    gap = np.hypot(*((points[1] - points[0]) / boundary.spans))
    stride = 1 if gap > 0.06 else 2 if gap > 0.035 else 4
    return [
        tag_part("contours", make_point_label(point, f"p = {p}", "muted", "center", (0, 5)))
        for point, p in list(zip(points, probabilities, strict=True))[::stride]
    ]


def _make_distance_layers(boundary: ManualBoundary) -> list[Layer]:
    if not (norm := boundary.norm):
        return []
    distance = boundary.z / norm
    foot = boundary.point - distance * boundary.w / norm
    text = f"distance {format_significant(distance, 3)}"
    return [
        make_polyline([foot, boundary.point], TEST_COLOR, 3.5),
        make_point_label((foot + boundary.point) / 2, text, TEST_COLOR, offset=(14, 8)),
    ]


def build_boundary_plot(
    boundary: ManualBoundary,
    view: ViewSettings,
    is_tracing: bool,
    extra_layers: Sequence[Layer] = (),
) -> Plot:
    """The line can be dragged anywhere along it, and turned by its arrow."""
    base, tip = boundary.arrow_base, boundary.arrow_base + boundary.normal
    arrow: list[Layer] = [
        make_polyline([base, tip], "accent", 3.5, has_arrowhead=True),
        make_marker(base, radius=7, is_hollow=True),
        make_point_label(tip, "w", "accent"),
    ]
    layers = [*extra_layers, *_label_contours(boundary), *tag_parts("arrow", *arrow)]
    gestures = [GestureSpec("turn", tip.tolist())]
    tangent = np.array([-boundary.w[1], boundary.w[0]])
    if length := np.hypot(*(tangent / boundary.spans)):
        handles = base + np.linspace(-1.2, 1.2, 81)[:, None] * tangent / length
        gestures += [GestureSpec("slide", handle) for handle in handles.tolist()]
    if is_tracing:
        layers += [
            *tag_parts("distance", *_make_distance_layers(boundary)),
            make_marker(boundary.point, "ink", 7, "diamond"),
            make_point_label(boundary.point, "x"),
        ]
        gestures = [GestureSpec("trace", boundary.point.tolist()), *gestures, GestureSpec("trace")]
    has_equal_scales = boundary.feature_count == 2 and bool(boundary.spans[0] == boundary.spans[1])
    return build_data_plot(
        boundary.split,
        view,
        make_model_spec(boundary.model.features, boundary.model.W),
        [make_horizontal_line(0), make_vertical_line(0)] * has_equal_scales,
        layers,
        gestures=gestures,
        axis_limits=boundary.axis_limits,
        has_equal_scales=has_equal_scales,
        has_probe=not is_tracing,
    )


def build_surface_plot(boundary: ManualBoundary) -> Plot:
    points, sample = (
        make_grid(boundary.axis_limits, 41),
        boundary.split.dataset.subsample_rows(MAX_POINTS_3D),
    )
    p = boundary.model.predict_proba(points[:, : boundary.feature_count])[:, 1]
    surface = make_surface(points, p, [CLASS_COLORS[0], "#f4f4f4", CLASS_COLORS[1]]) | {
        "cmin": 0,
        "cmax": 1,
        "meta": "model",
    }
    examples = np.column_stack([sample.get_plot_coordinates(), sample.y])
    titles = [*map(escape_plotly_text, sample.features), ""][:2]
    markers = (make_scatter_3d(examples[sample.y == k], CLASS_COLORS[k], 3) for k in (0, 1))
    figure = make_figure_3d(
        [*titles, "p"], np.reshape([*boundary.axis_limits, -0.02, 1.02], (3, 2)), surface, *markers
    )
    return make_plot("surface", "The probability as a surface over the features.", figure)
