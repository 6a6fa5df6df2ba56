"""The optimum as a statistician reads it, and applied to a typed example."""

import math
from functools import partial

import numpy as np

from core import Model, softmax
from core.problem import Problem
from logit_lab.analysis.evaluation import get_coefficients
from logit_lab.analysis.problems import compute_point_scores
from logit_lab.analysis.splits import Split
from logit_lab.components.blocks import (
    OptionalBlock,
    make_bar,
    make_box,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.controls import bind_to_item, make_text_input
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_for_input, format_number, format_significant
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.formatting import abbreviate_names, format_list, truncate_text
from logit_lab.views.readouts import (
    build_collinearity_note,
    build_scaling_table,
    format_reported_units,
    format_term_labels,
    render_class_labels,
)


def _format_odds_ratio(weight: float) -> str:
    """Near 1, with four significant digits in its difference from 1."""
    extra_digits = min(10, max(0, -math.floor(math.log10(abs(weight) or 1)) - 1))
    return format_significant(math.exp(weight) if weight < 700 else math.inf, 5 + extra_digits)


def build_coefficient_table(split: Split, problem: Problem) -> list[OptionalBlock]:
    coefficients, features = get_coefficients(problem), problem.optimum.features
    terms = abbreviate_names(format_term_labels(split, features), 18)
    reference, *others = render_class_labels(split)
    errors, interval = coefficients.errors, coefficients.interval
    header = ["term", "weight", "odds ratio", *["std. error"] * bool(interval)]
    rows = []
    for k, name in enumerate(others):
        rows.append(t'<tr><th colspan="{len(header)}"><b>{name}</b> against {reference}</th></tr>')
        for j, term in enumerate([*terms, "bias"]):
            cells: list[Content] = [term]
            for format_value in (partial(format_significant, digits=5), _format_odds_ratio):
                bounds = interval and " to ".join(
                    format_value(float(each[k, j])) for each in interval
                )
                cells.append(
                    t"{format_value(float(coefficients.values[k, j]))}"
                    t"{bounds and t'<br><small>{bounds}</small>'}"
                )
            rows.append(
                make_table_row(
                    cells + ([] if errors is None else [format_significant(errors[k, j], 5)])
                )
            )
    unit = (
        "unit of the data"
        if features.degree == 1
        else f"unit of the term ({format_reported_units(features)})"
    )
    validity = "Under each is its 95% Wald interval, from the training rows."
    if split.dataset.categories:
        references = (
            f"{truncate_text(each.name, 20)}={truncate_text(each.levels[0], 20)}"
            for each in split.dataset.categories
        )
        validity += f" A level is compared with its reference: {format_list(references)}."
    if problem.sample_weights is not None:
        validity += " A row's weight counts as that many rows."
    if not interval:
        validity = f"There are no standard errors or intervals, because {coefficients.reason}."
    return [
        make_text(make_table(header, rows), "grows"),
        make_text(
            t"One more {unit} multiplies the odds by e<sup>w</sup>, the odds ratio. {validity}"
        ),
        build_scaling_table(split, features) if features.degree > 1 else None,
        build_collinearity_note(split, problem),
    ]


def build_prediction_form(
    split: Split, problem: Problem, probe: tuple[float, ...]
) -> list[OptionalBlock]:
    data, model = split.dataset, Model.from_optimum(problem)
    point = probe or (*(float(f"{value:.3g}") for value in np.median(data.X, axis=0)), 0.5)[:2]
    inputs = [
        bind_to_item(make_text_input("probe", format_for_input(point[j]), name), j, point)
        for j, name in enumerate(abbreviate_names(data.features, 30))
    ]
    z = compute_point_scores(model, point)
    p = softmax(z)
    rows = [
        make_table_row(
            [
                name,
                format_number(z[k], 3, 0),
                make_bar(p[k], color),
                t"<b>{format_number(p[k], 3, 0)}</b>",
            ]
        )
        for k, (name, color) in enumerate(
            zip(render_class_labels(split), get_class_colors(split), strict=True)
        )
    ]
    return [
        make_text("Type a new example, or click the plot."),
        make_box("pair wide", *inputs),
        make_text(make_table(["class", "score z", "", "probability"], rows), "grows"),
    ]
