"""Scores and probabilities as bars, in the triangle, and as a map for each class."""

import math

import numpy as np

import core
from core import Model, Run
from core.arrays import Vector
from core.scores import expand_class_scores
from logit_lab.analysis.splits import Split
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.components.palette import CLASS_COLORS, PINNED_RUN_COLORS
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.figures.layers import (
    compute_cache_key,
    make_horizontal_line,
    make_label,
    make_line,
    make_marker,
    make_markers,
    make_point_label,
    make_polyline,
    make_rectangle,
    make_vertical_line,
)
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import (
    PROBABILITY_TICKS,
    escape_plotly_text,
    make_axis,
    make_figure,
    make_hidden_axis,
    make_legend_entry,
    make_plot,
    make_seek_gestures,
)
from logit_lab.formatting import abbreviate_names, format_subscript
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import FieldLayer, Layer

CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])


def build_bar_plot(
    name: str,
    title: str,
    values: Vector,
    high: float,
    is_draggable: bool = False,
    previous: Vector | None = None,
) -> Plot:
    """Draggable ones are scores, which go as far below 0 as above.

    `previous` values are outlined.
    """
    K, low = len(values), -high if is_draggable else 0
    layers: list[Layer] = [make_horizontal_line(0, is_dashed=False)]
    handles = []
    for k, value in enumerate(values):
        end = float(np.clip(value, low, high))
        text = (
            format_significant(value, 3)
            if is_draggable or K > 4 or value > 1e4
            else format_number(value, 3)
        )
        layers += [
            make_rectangle((k - 0.36, k + 0.36), (0, end), CLASS_COLORS[k], 0.85),
            make_label(k, end, text, "ink", "center", (0, -13 if value >= 0 else 24)),
        ]
        if previous is not None:
            height = float(np.clip(previous[k], low, high))
            layers.append(make_line([k - 0.42, k + 0.42], [height] * 2, "ink", 2, is_dashed=True))
        if is_draggable:
            layers.append(make_markers(k, end, radius=7, is_hollow=True))
            handles.append(GestureSpec("score", [k, end]))
    padding = 0.07 * (high - low)
    x = make_axis(title, -0.6, K - 0.4, {k: str(k) for k in range(K)})
    axes = make_figure(x, make_axis("", low - padding * is_draggable, high + padding))
    axes["layout"]["margin"] |= {"l": 36, "r": 2}
    return make_plot(
        name,
        f"{title}: {', '.join(map(format_significant, values))}.",
        axes,
        *layers,
        gestures=handles,
    )


def build_score_line_plots(split: Split, model: Model, x: float) -> list[Plot]:
    """Over one feature: each class's score as a line, above the probabilities that they give."""
    left, right, *_ = split.dataset.get_axis_limits()
    grid, colors = np.linspace(left, right, 200), get_class_colors(split)
    Z, z = (expand_class_scores(model.compute_scores(values)) for values in (grid, [x]))
    top, title = 1.05 * float(np.abs(Z).max()) or 1, escape_plotly_text(split.dataset.features[0])
    names = map(escape_plotly_text, abbreviate_names(split.class_names, 22))
    legend = list(map(make_legend_entry, names, colors, strict=True))
    plots = []
    for name, curves, current, y_axis in (
        ("scores", Z, z, make_axis("score z", -top, top)),
        (
            "probabilities",
            core.softmax(Z, axis=0),
            core.softmax(z, axis=0),
            make_axis("probability p", -0.08, 1.08, PROBABILITY_TICKS),
        ),
    ):
        layers: list[Layer] = [make_vertical_line(x, "accent")]
        for curve, value, color in zip(curves, current, colors, strict=True):
            layers += [make_line(grid, curve, color, 3.5), make_markers(x, value, color, 7)]
        figure = make_figure(make_axis(title, left, right), y_axis, legend if curves is Z else [])
        plots.append(
            make_plot(
                name,
                f"Each class's {name} along one feature.",
                figure,
                *layers,
                gestures=[GestureSpec("trace")],
            )
        )
    return plots


def build_triangle_plot(p: Vector) -> Plot:
    middle = CORNERS.mean(axis=0)
    layers: list[Layer] = []
    for k, corner in enumerate(CORNERS):
        region = [
            corner,
            (corner + CORNERS[k - 1]) / 2,
            middle,
            (corner + CORNERS[k - 2]) / 2,
            corner,
        ]
        layers += [
            make_polyline(region, CLASS_COLORS[k], 1.2, fill_opacity=0.25),
            make_point_label(
                corner, f"p{format_subscript(k)} = 1", "ink", "center", (0, -8 if k == 2 else 18)
            ),
        ]
    axes = make_figure(
        make_hidden_axis(-0.15, 1.15), make_hidden_axis(-0.12, 0.98), has_equal_scales=True
    )
    description = "The three probabilities as one point in a triangle."
    return make_plot("triangle", description, axes, *layers, make_marker(p @ CORNERS, "ink", 8))


def build_class_maps(split: Split, model: Model, point: Vector) -> list[Plot]:
    """Each class's own probability, with a line where it is ½."""
    left, right, bottom, top = split.dataset.get_axis_limits()
    return [
        make_plot(
            f"map-{k}",
            f"The probability of {name}.",
            make_figure(make_hidden_axis(left, right), make_hidden_axis(bottom, top)),
            FieldLayer(
                make_model_spec(model.features, model.W, k),
                "ink",
                1,
                get_class_colors(split),
                k,
                cache_key=compute_cache_key(model.W, split.nonempty_class_indices),
            ),
            make_marker(point, "ink", 4, "diamond"),
            make_label(left, top, f"p({name})", offset=(4, 15), max_width=0.9 * (right - left)),
            gestures=[GestureSpec("trace")],
        )
        for k, name in enumerate(abbreviate_names(split.class_names, 12))
    ]


def build_twin_cost_plot(sigmoid: Run, softmax: Vector) -> Plot:
    steps, top = sigmoid.frames, 1.1 * sigmoid.costs[0]
    legend = [
        make_legend_entry("sigmoid", "ink"),
        make_legend_entry("softmax", PINNED_RUN_COLORS["A"]),
    ]
    return make_plot(
        "loss",
        "The two models' costs, step by step.",
        make_figure(make_axis("step", -5, sigmoid.steps + 5), make_axis("cost J", 0, top), legend),
        make_line(steps, softmax, PINNED_RUN_COLORS["A"], 7, opacity=0.6, is_trail=True),
        make_line(steps, sigmoid.costs, width=2, is_trail=True),
        make_markers(Frames(steps), Frames(sigmoid.costs)),
        gestures=make_seek_gestures(steps),
    )
