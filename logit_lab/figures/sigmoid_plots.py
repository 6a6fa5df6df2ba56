"""The sigmoid, the straight line that it replaces, and the scales that it joins."""

import numpy as np

import core
from core import Model
from core.arrays import IndexArray, Vector
from core.least_squares import Line
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.components.palette import CLASS_COLORS, TEST_COLOR, get_class_symbol
from logit_lab.components.parts import tag_part
from logit_lab.figures.layers import (
    OFF_AXIS,
    make_horizontal_line,
    make_label,
    make_line,
    make_marker,
    make_markers,
    make_point_label,
    make_rectangle,
    make_vertical_line,
)
from logit_lab.figures.plots import (
    PROBABILITY_TICKS,
    make_axis,
    make_figure,
    make_hidden_axis,
    make_legend_entry,
    make_plot,
)
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import Layer

RESULT_LEGEND = [
    make_legend_entry(name, CLASS_COLORS[k], get_class_symbol(k))
    for k, name in enumerate(("fail", "pass"))
]
MAX_SCORE, MAX_ODDS, MAX_LOG_ODDS = 7, 10, 3
SCALE_NAMES = ("p", "odds", "logit")
Z = np.linspace(-MAX_SCORE, MAX_SCORE, 281)


def make_student_markers(
    hours: Vector, heights: Vector | IndexArray, passed: IndexArray
) -> list[Layer]:
    return [
        make_markers(
            hours[passed == k], heights[passed == k], CLASS_COLORS[k], 7, get_class_symbol(k)
        )
        for k in (0, 1)
    ]


def build_marks_plot(
    hours: Vector, scores: Vector, passed: IndexArray, trend: Line, mark: float
) -> Plot:
    return make_plot(
        "marks",
        "Marks against hours of study, with the pass mark.",
        make_figure(make_axis("hours of study", 0, 10), make_axis("mark", 0, 100), RESULT_LEGEND),
        make_line([0, 10], trend.evaluate([0, 10]), TEST_COLOR, part="trend"),
        make_horizontal_line(mark, "accent"),
        *make_student_markers(hours, scores, passed),
        make_markers(0.4, mark, radius=9, is_hollow=True),
        make_label(0.5, mark, "pass mark", "accent", offset=(8, -10)),
        gestures=[GestureSpec("mark")],
    )


def build_passes_plot(hours: Vector, passed: IndexArray, model: Model) -> Plot:
    x = np.linspace(0, 10, 101)
    return make_plot(
        "passes",
        "Pass or fail against hours of study.",
        make_figure(
            make_axis("hours of study", 0, 10), make_axis("p(pass)", -0.1, 1.1, PROBABILITY_TICKS)
        ),
        make_horizontal_line(0.5),
        make_line(x, model.predict_proba(x)[:, 1], width=3.5, part="curve"),
        *make_student_markers(hours, passed, passed),
    )


def build_line_plot(
    hours: Vector, passed: IndexArray, trend: Line, model: Model, outlier_hours: float
) -> Plot:
    """`outlier_hours` is the hours of the student who can be dragged, or 0 while there is none."""
    x, crossing, handle = np.linspace(0, 33, 331), trend.solve_for_x(0.5), outlier_hours or 10
    legend = [
        *RESULT_LEGEND,
        make_legend_entry("least squares", TEST_COLOR),
        make_legend_entry("S-curve", "ink", part="curve"),
    ]
    return make_plot(
        "line",
        "A least-squares line through passes and fails.",
        make_figure(
            make_axis("hours of study", 0, 33),
            make_axis("prediction", -0.45, 1.5, PROBABILITY_TICKS),
            legend,
        ),
        *(make_rectangle((-OFF_AXIS, OFF_AXIS), ys, TEST_COLOR, 0.1) for ys in ((1, 9), (-9, 0))),
        make_label(33, 1.35, "impossible: above 1", "muted", "right", (-10, 0)),
        make_label(33, -0.3, "impossible: below 0", "muted", "right", (-10, 0)),
        make_horizontal_line(0.5),
        make_vertical_line(crossing, TEST_COLOR),
        make_line(x, trend.evaluate(x), TEST_COLOR, 3),
        make_line(x, model.predict_proba(x)[:, 1], width=3, part="curve"),
        make_markers(handle, 1, radius=13, is_hollow=True),
        make_label(handle, 1, "drag", "accent", "center", (0, 32)),
        *make_student_markers(hours, passed, passed),
        make_markers(crossing, 0.5, TEST_COLOR),
        make_label(crossing, 0.5, f"cut-off {crossing:.2f}", offset=(12, 20)),
        gestures=[GestureSpec("far")],
    )


def _place_on_scales(p: float) -> Vector:
    """Return the position from 0 to 1 of p, of its odds and of its log-odds, each on its scale."""
    return np.clip(
        [p, float(core.odds(p)) / MAX_ODDS, 0.5 + float(core.logit(p)) / (2 * MAX_LOG_ODDS)], 0, 1
    )


def build_scales_plot(p: float) -> Plot:
    """One point on three scales. Faint lines join the other tenths of probability."""
    heights, positions = np.array([2.0, 1.0, 0.0]), _place_on_scales(p)
    scales = (
        ("probability p", np.linspace(0, 1, 5), p),
        ("odds p / (1 − p)", np.linspace(0, MAX_ODDS, 11), float(core.odds(p))),
        ("log-odds z", np.linspace(-MAX_LOG_ODDS, MAX_LOG_ODDS, 7), float(core.logit(p))),
    )
    layers: list[Layer] = [
        make_line(_place_on_scales(each / 10), heights, "muted", 1, opacity=0.45, part="links")
        for each in range(1, 10)
    ]
    for (title, ticks, _), y in zip(scales, heights, strict=True):
        layers += [
            make_line([0, 1], [y, y], "line", 8),
            make_label(1, y, title, "ink", "right", (0, -14)),
        ]
        layers += [
            make_label(x, y, format_significant(tick), "muted", "center", (0, 26))
            for x, tick in zip(np.linspace(0, 1, len(ticks)), ticks, strict=True)
        ]
    for i, (name, (_, _, value)) in enumerate(zip(SCALE_NAMES, scales, strict=True)):
        point, joined = (positions[i], heights[i]), slice(max(i - 1, 0), i + 1)
        layers += [
            make_line(positions[joined], heights[joined], "accent", 4, part=name),
            tag_part(name, make_marker(point, radius=11)),
            tag_part(
                name, make_point_label(point, format_number(value, 3), "accent", "center", (0, -20))
            ),
        ]
    return make_plot(
        "scales",
        f"The probability {format_number(p, 3)}, on the scales of probability, odds and log-odds.",
        make_figure(make_hidden_axis(-0.05, 1.05), make_hidden_axis(-0.3, 2.3)),
        *layers,
        gestures=[
            GestureSpec(name, [x, y])
            for name, x, y in zip(SCALE_NAMES, positions.tolist(), heights.tolist(), strict=True)
        ],
    )


def build_sigmoid_plot(z: float, color: str = "accent", symbol: str = "circle") -> Plot:
    """The way from a score to its probability."""
    p, position = float(core.sigmoid(z)), float(np.clip(z, -MAX_SCORE, MAX_SCORE))
    return make_plot(
        "curve",
        "The sigmoid, which takes a score z to a probability p.",
        make_figure(
            make_axis("z, the log-odds", -MAX_SCORE, MAX_SCORE),
            make_axis("p", -0.06, 1.06, PROBABILITY_TICKS),
        ),
        make_horizontal_line(0.5),
        make_line(Z, core.sigmoid(Z)),
        make_line([position, position, -MAX_SCORE], [-1, p, p], "accent", 1.5, is_dashed=True),
        make_markers(position, p, color, 7, symbol),
        result_text=f"Here z = {format_significant(z)} and p = {p:.3f}.",
    )


def build_tangent_plot(w: float, b: float, x: float) -> Plot:
    p, slope = float(core.sigmoid(w * x + b)), w * float(core.sigmoid_derivative(w * x + b))
    offsets = np.array([-2.0, 2.0])
    return make_plot(
        "curve",
        f"The sigmoid of wx + b, with its tangent at x = {format_significant(x)}.",
        make_figure(
            make_axis("x", -MAX_SCORE, MAX_SCORE),
            make_axis("p = σ(wx + b)", -0.08, 1.08, PROBABILITY_TICKS),
        ),
        *map(make_horizontal_line, PROBABILITY_TICKS),
        make_line(Z, core.sigmoid(w * Z + b), width=3.5),
        make_line(x + offsets, p + slope * offsets, TEST_COLOR, part="tangent"),
        make_markers(x, p, radius=9),
        tag_part(
            "tangent", make_label(x, p, f"slope w·σ′ = {format_number(slope, 3)}", offset=(14, 22))
        ),
        gestures=[GestureSpec("x")],
    )


def build_slope_plot(z: float) -> Plot:
    slope = core.sigmoid_derivative(z)
    return make_plot(
        "slope",
        "The sigmoid's derivative is even, and peaks at 0.25.",
        make_figure(
            make_axis("z", -MAX_SCORE, MAX_SCORE),
            make_axis("σ′(z)", -0.02, 0.28, {0.0: "0", 0.25: "0.25"}),
        ),
        make_line(Z, core.sigmoid_derivative(Z), TEST_COLOR),
        make_markers(-z, slope, is_hollow=True, radius=4),
        make_markers(z, slope),
    )
