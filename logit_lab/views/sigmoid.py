"""From predicting a number to predicting a class, and the curve that does it."""

import numpy as np
from numpy.typing import ArrayLike

import core
from core.datasets import make_exam_marks
from core.least_squares import fit_least_squares
from logit_lab.components.blocks import make_formula, make_table, make_table_row, make_text
from logit_lab.components.controls import make_even_stops, make_item_sliders, make_slider
from logit_lab.components.markup import make_fraction, make_math
from logit_lab.components.numbers import (
    format_addend,
    format_number,
    format_numbers,
    format_operand,
    format_significant,
)
from logit_lab.datasets.catalog import load_bundled_dataset
from logit_lab.figures.sigmoid_plots import (
    MAX_LOG_ODDS,
    MAX_ODDS,
    build_line_plot,
    build_marks_plot,
    build_passes_plot,
    build_scales_plot,
    build_sigmoid_plot,
    build_slope_plot,
    build_tangent_plot,
)
from logit_lab.settings.schema import Settings, SettingsPatch
from logit_lab.views.page import Page, Tabs, View, follow_pointer, make_tabbed_builder
from logit_lab.views.prose import build_derivation, build_examples, build_lesson

TASKS = (
    ("A house's price", "how much", "a number"),
    ("Spam or not", "which", "2 classes"),
    ("Tumour: benign or malignant", "which", "2 classes"),
    ("A handwritten digit", "which", "10 classes"),
)
SLIGHT_LAM = 0.1  # separable data has no finite optimum without a penalty
SIGMOID_DERIVATION = (
    (r"\log(p/(1-p)) = z", "let z = wᵀx + b be the log-odds"),
    (r"p/(1-p) = e^z", "undo the log"),
    (r"p = e^z - p\,e^z", "multiply out"),
    (r"p = e^z/(1+e^z)", "collect p"),
    (r"p = 1/(1+e^{-z}) = \sigma(z)", "divide by eᶻ"),
)
SLOPE_DERIVATION = (
    (r"\sigma(z) = (1+e^{-z})^{-1}", ""),
    (r"\text{σ′}(z) = e^{-z}/(1+e^{-z})^2", "chain rule"),
    (r"= \sigma(z)\,e^{-z}/(1+e^{-z})", "split the square"),
    (r"= \sigma(z)\,(1-\sigma(z))", "the same at z and −z"),
)


def build_tasks_view(settings: Settings) -> View:
    pass_mark, (hours, marks) = settings.view.pass_mark, make_exam_marks()
    passed = (marks >= pass_mark).astype(np.intp)
    trend, model = fit_least_squares(hours, marks), core.fit(hours, passed, SLIGHT_LAM)
    return View(
        controls=[
            build_lesson(
                "Regression predicts how much: a mark. Classification predicts which: pass or "
                "fail. Its answer is a probability, so it must stay between 0 and 1.",
                "Drag the pass mark, and watch the curve follow.",
            ),
            make_slider("pass_mark", pass_mark, range(30, 81)),
        ],
        main=[
            build_marks_plot(hours, marks, passed, trend, pass_mark),
            make_formula(t"<b>How much?</b> A line predicts the mark.", part="trend"),
        ],
        side=[
            make_text(
                make_table(["task", "asks", "answer"], map(make_table_row, TASKS)), part="table"
            ),
            build_passes_plot(hours, passed, model),
            make_formula(t"<b>Which?</b> An S-curve predicts the chance of a pass.", part="curve"),
        ],
        layout="even",
    )


def build_line_view(settings: Settings) -> View:
    outlier_hours, data = settings.view.outlier_hours, load_bundled_dataset("hours")
    hours, passed = data.X[:, 0], data.y
    if outlier_hours:
        hours, passed = np.append(hours, outlier_hours), np.append(passed, 1)
    trend, model = fit_least_squares(hours, passed), core.fit(hours, passed, SLIGHT_LAM)
    (w, b), (first, last) = model.W[0], format_numbers(trend.evaluate([1, hours.max()]), 3)
    return View(
        controls=[
            build_lesson(
                "A straight line through 0s and 1s soon predicts less than 0 or more than 1. It "
                "also counts an easy pass as an error, and tilts toward it.",
                "Drag the ring far to the right. Which student does the line now fail?",
            ),
            make_slider("outlier_hours", outlier_hours, [0, *range(8, 33)], "Hours; 0 for none"),
        ],
        main=[build_line_plot(hours, passed, trend, model, outlier_hours)],
        side=[
            make_formula(
                t"<b>The straight line</b>",
                f"ŷ = {format_number(trend.slope, 4, 4)}x {format_addend(trend.intercept)}",
                f"From {first} at 1 hour to {last} at {format_significant(hours.max())}.",
                t"It crosses 0.5 at <b>{format_number(trend.solve_for_x(0.5), 2)}</b> hours.",
            ),
            make_formula(
                t"<b>The S-curve</b>",
                "Always between 0 and 1.",
                t"It crosses 0.5 at <b>{format_number(-b / w, 2)}</b> hours.",
                part="curve",
            ),
            build_examples(
                {
                    "Eight students": {"outlier_hours": 0},
                    "A pass at 30 hours": {"outlier_hours": 30},
                }
            ),
        ],
    )


def build_odds_view(settings: Settings) -> View:
    p = settings.view.probability
    odds, z = float(core.odds(p)), float(core.logit(p))
    fraction, odds_text = (
        make_fraction(format_operand(p), format_operand(1 - p)),
        format_significant(odds, 5),
    )
    return View(
        controls=[
            build_lesson(
                "One belief, on three scales. Only the log-odds can be any number, so that is the "
                "one that a line may predict.",
                "Drag any of the three. Compare p = 0.8 with p = 0.2.",
            ),
            make_slider("probability", p, make_even_stops(0.01, 0.99, 0.01)),
        ],
        main=[build_scales_plot(p)],
        side=[
            make_formula(
                t"odds = {fraction} = <b>{odds_text}</b>; &ensp;z = log {odds_text} = <b>"
                t"{format_number(z, 3, 0)}</b>"
            ),
            build_sigmoid_plot(z),
            build_examples({f"p = {value}": {"probability": value} for value in (0.2, 0.5, 0.8)}),
            build_derivation(settings.view, "From a line to the sigmoid", *SIGMOID_DERIVATION),
        ],
    )


def build_curve_view(settings: Settings) -> View:
    w, b, x = values = settings.view.weight_bias_input
    z = w * x + b
    z_text, p, complement = (
        format_significant(round(z, 10), 6),
        float(core.sigmoid(z)),
        float(core.sigmoid(-z)),
    )
    fraction = make_math(
        rf"\dfrac{{1}}{{1 + e^{{\text{{{format_significant(round(-z, 10), 6)}}}}}}}"
    )
    slope = format_number(core.sigmoid_derivative(z), 3)
    return View(
        controls=[
            build_lesson(
                "The weight sets how steep the curve is, and the bias slides it along. It is "
                "steepest where p = 0.5, and nearly flat wherever it is sure.",
                "Drag the point outward, and watch the tangent lie down.",
            ),
            *make_item_sliders(
                "weight_bias_input",
                ("Weight w", "Bias b", "Input x"),
                values,
                make_even_stops(-6, 6, 0.1),
            ),
        ],
        main=[build_tangent_plot(w, b, x)],
        side=[
            make_formula(
                f"z = {format_operand(w, 10)} × {format_operand(x, 10)} + "
                f"{format_operand(b, 10)} = {z_text}",
                t"σ({z_text}) = {fraction} = <b>{format_number(p, 3)}</b>",
                t"σ′ = σ·(1 − σ) = {format_operand(p, 4)} × {format_operand(complement, 4)} = "
                t"<b>{slope}</b>",
            ),
            build_slope_plot(z),
            build_examples({f"σ({x})": {"weight_bias_input": (1, 0, x)} for x in (0, 2)}),
            build_derivation(settings.view, "The derivative", *SLOPE_DERIVATION),
        ],
    )


def set_probability(p: ArrayLike, decimals: int) -> SettingsPatch:
    return {"probability": round(float(np.clip(np.asarray(p), 0.01, 0.99)), decimals)}


TABS: Tabs = {
    "tasks": ("How much, or which?", build_tasks_view),
    "line": ("Why not a line?", build_line_view),
    "odds": ("Odds and log-odds", build_odds_view),
    "curve": ("The curve and its slope", build_curve_view),
}
GESTURES = {
    "mark": follow_pointer(lambda _, x, y: {"pass_mark": float(min(max(round(y), 30), 80))}),
    "far": follow_pointer(
        lambda _, x, y: {"outlier_hours": min(32.0, round(x, 1)) if x > 8 else 0.0}
    ),
    "p": follow_pointer(lambda _, x, y: set_probability(x, 2)),
    "odds": follow_pointer(lambda _, x, y: set_probability(1 - 1 / (1 + MAX_ODDS * max(x, 0)), 3)),
    "logit": follow_pointer(
        lambda _, x, y: set_probability(core.sigmoid(MAX_LOG_ODDS * (2 * x - 1)), 3)
    ),
    "x": follow_pointer(
        lambda settings, x, y: {
            "weight_bias_input": (*settings.view.weight_bias_input[:2], round(x, 1) + 0.0)
        }
    ),
}
PAGE = Page(
    "sigmoid", title="Sigmoid", build=make_tabbed_builder(TABS), tabs=TABS, gestures=GESTURES
)
