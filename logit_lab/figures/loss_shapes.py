"""What a loss looks like: against p, example by example, and over the weights."""

from collections.abc import Mapping

import numpy as np

import core
from core.arrays import FloatArray, IndexArray, Matrix, Vector
from logit_lab.analysis.landscape import CostGrid
from logit_lab.analysis.loss_race import compute_label_probabilities
from logit_lab.components.numbers import format_number
from logit_lab.components.palette import CLASS_COLORS, PINNED_RUN_COLORS, TEST_COLOR
from logit_lab.components.parts import tag_part
from logit_lab.figures.contours import build_contour_layer
from logit_lab.figures.layers import (
    make_label,
    make_line,
    make_marker,
    make_markers,
    make_point_label,
    make_polyline,
    make_vertical_line,
)
from logit_lab.figures.plots import (
    PROBABILITY_TICKS,
    make_axis,
    make_figure,
    make_legend_entry,
    make_plot,
    make_power_ticks,
)
from logit_lab.figures.sigmoid_plots import RESULT_LEGEND, make_student_markers
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import Layer

TILT_OFFSET = 1.3  # hours from the curve's midpoint to the handle that tilts it
P = np.linspace(0.002, 0.998, 499)


def compute_three_losses(y: int, p: Vector | float) -> Mapping[str, FloatArray]:
    return {
        "cross-entropy": core.log_loss(y, p),
        "squared error": core.squared_error(y, p),
        "0–1 loss": core.zero_one_loss(y, p),
    }


def build_one_example_plot(y: int, p: float, loss_count: int) -> Plot:
    curves, current = compute_three_losses(y, P), compute_three_losses(y, p)
    styles = {
        "cross-entropy": (CLASS_COLORS[y], 4),
        "squared error": (PINNED_RUN_COLORS["A"], 2),
        "0–1 loss": ("ink", 2),
    }
    styles = dict(list(styles.items())[:loss_count])
    layers: list[Layer] = []
    for name, (color, width) in reversed(styles.items()):
        layers += [
            make_line(P, curves[name], color, width, part="curve"),
            make_markers(p, current[name], color, 2 * width + 1),
        ]
    legend = [make_legend_entry(name, color) for name, (color, _) in styles.items()]
    legend.append(
        make_legend_entry(
            f"if y were {1 - y}", CLASS_COLORS[1 - y], dash="dash", part="other-label"
        )
    )
    loss = float(current["cross-entropy"])
    return make_plot(
        "losses",
        f"The loss against p, for the label {y}.",
        make_figure(
            make_axis("p, the probability of class 1", -0.02, 1.02),
            make_axis("loss", -0.15, 4.7),
            legend,
        ),
        make_line(
            P, core.log_loss(1 - y, P), CLASS_COLORS[1 - y], 1.5, is_dashed=True, part="other-label"
        ),
        make_vertical_line(p, "accent"),
        *layers,
        make_label(p, loss, format_number(loss, 3), offset=(12, -12)),
        gestures=[GestureSpec("p")],
    )


def build_students_plot(hours: Vector, y: IndexArray, curve: tuple[float, ...]) -> Plot:
    """A stem reaches from the other label's edge to the curve, so its length is p(its label)."""
    (w, midpoint), x = curve, np.linspace(0, 9, 181)
    p, stems = core.sigmoid(w * (hours - midpoint)), compute_label_probabilities(curve)
    handles = [
        [min(max(midpoint, 0.2), 8.8), 0.5],
        [min(max(midpoint + TILT_OFFSET, 0.2), 8.8), 0.0],
    ]
    handles[1][1] = float(core.sigmoid(w * (handles[1][0] - midpoint)))
    layers: list[Layer] = []
    for each_x, label, end, stem in zip(hours, y, p, stems, strict=True):
        text = make_label(
            each_x, (1 - label + end) / 2, format_number(stem, 3), "ink", offset=(8, 5)
        )
        layers += [
            make_line(
                [each_x] * 2, [1 - label, end], CLASS_COLORS[label], 7, opacity=0.75, part="stems"
            ),
            tag_part("stems", text),
        ]
    return make_plot(
        "students",
        "Eight students who passed or failed, and a curve to drag over them.",
        make_figure(
            make_axis("hours of study", 0, 9),
            make_axis("p(pass)", -0.08, 1.08, PROBABILITY_TICKS),
            RESULT_LEGEND,
        ),
        *layers,
        make_line(x, core.sigmoid(w * (x - midpoint)), width=3.5),
        *make_student_markers(hours, y, y),
        *(make_marker(handle, radius=9, is_hollow=True) for handle in handles),
        gestures=[
            GestureSpec(name, handle)
            for name, handle in zip(("shift", "tilt"), handles, strict=True)
        ],
    )


def build_product_plot(stems: Vector, y: IndexArray) -> Plot:
    """The running product of the stems, on a log scale."""
    heights, x = np.log10(stems.clip(min=1e-300)).cumsum(), np.arange(1, len(stems) + 1)
    layers = [
        make_line([x[i]] * 2, [heights[i - 1] if i else 0, heights[i]], CLASS_COLORS[y[i]], 9)
        for i in range(len(x))
    ]
    return make_plot(
        "product",
        "The product of the stems, as each student's is multiplied in.",
        make_figure(
            make_axis("students multiplied in", 0.4, 8.6),
            make_axis("product", -4.2, 0.2, make_power_ticks(-4, 0)),
        ),
        make_line(
            np.column_stack([x, x + 1]).ravel()[:-1],
            heights.repeat(2)[:-1],
            "muted",
            1,
            is_dashed=True,
        ),
        *layers,
        make_markers(x[-1], max(heights[-1], -4.1), radius=8),
    )


def build_gradient_plot(w: float, b: float, x: float, y: int) -> Plot:
    """One example's loss against w, with the tangent whose slope is (p − y)·x."""
    weights, z = np.linspace(-2, 2, 201) + round(w), w * x + b
    losses, loss = (np.logaddexp(0, (1 - 2 * y) * scores) for scores in (weights * x + b, z))
    slope, offsets = float((core.sigmoid(z) - y) * x), np.array([-0.6, 0.6])
    top = max(1.0, min(float(losses.max()), 3 * float(loss) + 1))
    return make_plot(
        "gradient",
        "One student's loss against the weight w.",
        make_figure(
            make_axis("weight w", weights[0], weights[-1]), make_axis("loss", -0.05 * top, top)
        ),
        make_line(weights, losses, width=3.5, part="curve"),
        make_line(w + offsets, loss + slope * offsets, TEST_COLOR, 3, part="tangent"),
        tag_part(
            "tangent",
            make_label(w, loss, f"slope {format_number(slope, 3)}", TEST_COLOR, offset=(14, -12)),
        ),
        make_markers(w, loss, radius=9),
        gestures=[GestureSpec("weight")],
    )


def build_stem_plot(name: str, titles: tuple[str, str], y: Vector, heights: Matrix) -> Plot:
    """A stem for each example. `heights` has a row for each frame."""
    layers = []
    for k in (0, 1):
        x, ends = np.flatnonzero(y == k) + 1, heights[:, y == k]
        layers.append(
            make_markers(x, Frames(ends), CLASS_COLORS[k], 4 if len(y) < 50 else 2.5, has_stem=True)
        )
    axes = make_figure(
        make_axis(titles[0], 0, len(y) + 1), make_axis(titles[1], 0, 1.1 * max(1, heights.max()))
    )
    return make_plot(name, f"Each example's {titles[1]}.", axes, *layers)


def build_race_plot(name: str, grid: CostGrid, path: Matrix) -> Plot:
    left, right, bottom, top = grid.limits
    return make_plot(
        name.lower().replace(" ", "-"),
        f"{name} over the weight w and the bias b.",
        make_figure(make_axis("w", left, right), make_axis("b", bottom, top)),
        build_contour_layer(grid),
        make_polyline(path, part="paths"),
        tag_part("paths", make_marker(path[-1], TEST_COLOR)),
        make_marker(path[0], radius=9, is_hollow=True),
        make_point_label(path[0], "start"),
        gestures=[GestureSpec("start")],
    )
