"""Losses and weights against λ, and the geometry of the penalty."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from core.arrays import Matrix, Vector
from core.penalty import Penalty
from logit_lab.analysis.landscape import CostGrid
from logit_lab.analysis.sweep import Sweep
from logit_lab.components.numbers import format_significant
from logit_lab.components.palette import PINNED_RUN_COLORS, TEST_COLOR
from logit_lab.components.parts import tag_part
from logit_lab.figures.contours import build_contour_layer, normalize_costs
from logit_lab.figures.layers import (
    make_horizontal_line,
    make_label,
    make_line,
    make_marker,
    make_markers,
    make_polyline,
    make_vertical_line,
)
from logit_lab.figures.plots import (
    PlotlySpec,
    make_axis,
    make_figure,
    make_legend_entry,
    make_plot,
    make_power_ticks,
    make_seek_gestures,
)
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.layers import ImageLayer, Layer

MAX_WEIGHT_PATHS, MAX_LABELED_PATHS = 150, 14


def _make_lam_axis(lams: Vector) -> tuple[Vector, PlotlySpec]:
    """Return each λ's position on a log axis, with 0 just off its low end, and the axis."""
    x = np.log10(lams[1:])
    zero = x[0] - 0.7
    ticks = {zero: "0"} | make_power_ticks(x[0] + 0.9, x[-1])
    return np.append(zero, x), make_axis("λ", zero - 0.3, x[-1] + 0.3, ticks)


def _make_cursor(x: Vector) -> Layer:
    return make_line(Frames(np.column_stack([x, x])), [-1e9, 1e9], "accent", 1.5)


def build_losses_plot(sweep: Sweep, validation: tuple[Vector, Vector] | None) -> Plot:
    x, axis = _make_lam_axis(sweep.path.lams)
    top = 1.6 * sweep.training_losses[-1]
    layers, legend = [_make_cursor(x)], []
    if validation:
        (lams, losses), color = validation, PINNED_RUN_COLORS["B"]
        best = np.log10(lams[losses.argmin()]), losses.min()
        layers += [
            make_line(np.log10(lams), losses, color, 2, is_dashed=True),
            make_marker(best, color, 6, "star"),
        ]
        legend.append(make_legend_entry("cross-validation", color, dash="dash"))
    for name, color, values in (
        ("test", TEST_COLOR, sweep.test_losses),
        ("training", "ink", sweep.training_losses),
    ):
        if values is not None:
            marker = make_markers(Frames(x), Frames(values.clip(max=top)), color, 7)
            layers += [make_line(x, values, color, 3.5, part=name), tag_part(name, marker)]
            legend.insert(0, make_legend_entry(name, color, part=name))
    figure = make_figure(axis, make_axis("data loss", -0.04 * top, top), legend)
    description = "The data loss against λ, on the training rows and on any test rows."
    return make_plot("losses", description, figure, *layers, gestures=make_seek_gestures(x))


def build_weights_plot(sweep: Sweep, class_colors: list[str], names: Sequence[str]) -> Plot:
    """On an arcsinh scale: linear near zero and logarithmic far from it, where overfitting goes."""
    (x, axis), W = _make_lam_axis(sweep.path.lams), sweep.path.training_W
    R, D = W.shape[1:]
    heights = np.arcsinh(W[:, :, :-1])
    top = 1.08 * float(np.abs(heights[1:]).max()) or 1
    largest = 10.0 ** math.floor(math.log10(math.sinh(top)))
    sizes = [0.0, largest, largest / (100 if largest >= 1000 else 10 if largest >= 100 else 1)]
    ticks = {math.asinh(w): format_significant(w) for size in sizes for w in (-size, size)}
    layers: list[Layer] = [make_horizontal_line(0)]
    for k, color in enumerate(["ink"] if R == 1 else class_colors):
        curves = heights[:, k, : MAX_WEIGHT_PATHS // R].T
        ys = np.hstack([curves, np.full((len(curves), 1), np.nan)]).ravel()
        xs = np.tile(np.append(x, 0), len(curves))
        layers.append(make_line(xs, ys, color, 1.2 if D > 4 else 2.2, opacity=0.6))
    if sweep.problem.l1_ratio and R == 1 and D <= MAX_LABELED_PATHS + 1:
        layers += _label_paths(x, heights[:, 0], names, top)
    title = "standardized weights" if sweep.problem.features.input_scaler else "weights"
    figure = make_figure(
        axis, make_axis(title, max(-top, float(heights[1:].min()) - 0.1 * top), top, ticks)
    )
    description = "Each weight against λ."
    return make_plot(
        "paths", description, figure, *layers, _make_cursor(x), gestures=make_seek_gestures(x)
    )


def _label_paths(x: Vector, heights: Matrix, names: Sequence[str], top: float) -> list[Layer]:
    """A marker and a name follow each weight, and vanish once it is 0."""
    shown = np.where(heights == 0, np.nan, heights)
    positions, frames = shown.copy(), np.arange(len(x))
    order = np.argsort(shown, axis=1)
    for lower, upper in itertools.pairwise(order.T):  # names that would overlap move up
        floor = positions[frames, lower] + 0.085 * top
        positions[frames, upper] = np.maximum(positions[frames, upper], floor)
    positions -= np.nan_to_num(np.fmax.reduce(positions, axis=1) - 0.93 * top).clip(min=0)[:, None]
    labels = [
        make_label(Frames(x), Frames(y), name, offset=(9, 4))
        for name, y in zip(names, positions.T, strict=True)
    ]
    return [
        make_markers(Frames(np.repeat(x[:, None], len(names), 1)), Frames(shown), radius=5),
        *labels,
    ]


def _trace_equal_penalty(w: Matrix, l1_ratio: float) -> np.ndarray:
    """Return, as complex points, the curve through each row of `w` on which the penalty is
    equal.
    """
    directions = np.exp(1j * np.linspace(0, math.tau, 97))
    linear = l1_ratio * (np.abs(directions.real) + np.abs(directions.imag))
    levels = Penalty(1, 1, None, l1_ratio).cost(np.pad(w, ((0, 0), (0, 1)))[:, None])[:, None]
    # The root of (1 − ρ)/2·r² + linear·r = level.
    return np.asarray(
        directions
        * 2
        * levels
        / (linear + np.sqrt(linear**2 + 2 * (1 - l1_ratio) * levels) + 1e-300)
    )


def build_geometry_plot(sweep: Sweep, grid: CostGrid) -> Plot:
    w, (left, right, bottom, top) = sweep.path.training_W[:, 0, :2], grid.limits
    ratio = sweep.problem.l1_ratio
    circles = _trace_equal_penalty(w, ratio)
    tangent_contour = ImageLayer(
        normalize_costs(grid.costs, grid),
        grid.side,
        grid.limits,
        opacity=0,
        levels=Frames(normalize_costs(sweep.training_losses, grid)),
        contour_color="accent",
        contour_width=2.5,
    )
    x, y = Frames(w[:, 0]), Frames(w[:, 1])
    units = ", standardized" if sweep.problem.features.input_scaler else ""
    figure = make_figure(
        make_axis(f"w₁{units}", left, right, constrain="domain"),
        make_axis(f"w₂{units}", bottom, top, constrain="domain"),
        [
            make_legend_entry("equal data loss", "accent"),
            make_legend_entry(
                f"equal {'L1 ' if ratio == 1 else 'L2 ' * (not ratio)}penalty", TEST_COLOR
            ),
        ],
        has_equal_scales=True,
    )
    return make_plot(
        "diamond" if ratio else "geometry",
        "The optimum is where a contour of the data loss touches the penalty's "
        f"{'diamond' if ratio else 'circle'}.",
        figure,
        build_contour_layer(grid),
        make_horizontal_line(0),
        make_vertical_line(0),
        make_polyline(w, "ink", 1.5, opacity=0.6),
        tangent_contour,
        make_line(Frames(circles.real), Frames(circles.imag), TEST_COLOR, fill_opacity=0.1),
        make_markers(x, y, "ink"),
        make_label(x, y, "optimum"),
    )
