"""A model's numbers as tables, the same on every page."""

from collections.abc import Sequence

import numpy as np

from core.arrays import FloatArray
from core.features import FeatureTransform
from core.problem import Problem
from core.terms import format_feature_symbols
from logit_lab.analysis.splits import Split
from logit_lab.components.blocks import (
    OptionalBlock,
    make_collapsible,
    make_heat_cell,
    make_matrix,
    make_signed_bar,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.markup import Content
from logit_lab.components.numbers import (
    choose_weight_decimals,
    format_significant,
    make_live_number,
)
from logit_lab.components.palette import make_swatch
from logit_lab.components.parts import tag_part
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.formatting import (
    abbreviate_names,
    format_collinearity,
    format_weight_names,
    format_weight_total,
)
from logit_lab.protocol.blocks import Block

MAX_LIVE_WEIGHTS = 150  # more would slow each frame
MAX_WIDE_WEIGHTS = 24  # listed for data with over two features


def render_class_labels(split: Split) -> list[Content]:
    names = abbreviate_names(split.class_names, 18)
    return list(map(make_swatch, split.nonempty_class_indices.tolist(), names, strict=True))


def format_term_symbols(features: FeatureTransform) -> list[str]:
    return features.terms.format_names(separator="")


def format_term_labels(split: Split, features: FeatureTransform) -> list[str]:
    """By the columns' names at degree 1 and beyond two features, and otherwise by symbols."""
    if features.degree == 1 or split.dataset.is_wide:
        return features.terms.format_names(split.dataset.features)
    return format_term_symbols(features)


def format_weight_symbols(features: FeatureTransform) -> list[str]:
    """w₁, w₂ and b at degree 1, and otherwise the terms and b."""
    if features.degree == 1:
        return format_weight_names(features.terms.input_count)
    return [*format_term_symbols(features), "b"]


def format_reported_units(features: FeatureTransform) -> str:
    """The units of `features.report_weights`."""
    if features.degree == 1 or not features.input_scaler:
        return "in the data's units"
    return "standardized" if features.term_scaler else "of centered x"


def choose_reported_decimals(problem: Problem, features: FeatureTransform) -> list[int]:
    """Return decimals with which the reported weights reproduce the scores."""
    sample = problem.examples[:: 1 + len(problem.y) // 500]
    return choose_weight_decimals(features.get_reported_transform().transform(sample))


def build_weights_table(
    split: Split, problem: Problem, features: FeatureTransform, W: FloatArray
) -> list[OptionalBlock]:
    """`W` has a matrix for each frame, on the terms of `features`."""
    reported, decimals = features.report_weights(W), choose_reported_decimals(problem, features)
    R, symbols = W.shape[1], format_weight_symbols(features)
    corner = (
        t"<small>{format_reported_units(features)}</small>" if features.input_scaler else "weights"
    )

    def make_cell(k: int, j: int) -> Content:
        return make_live_number(reported[:, k, j], decimals[j])

    if len(symbols) <= 3 and features.degree == 1 and R > 1:
        labels = enumerate(render_class_labels(split))
        rows = [
            make_table_row([label, *(make_cell(k, j) for j in range(len(symbols)))])
            for k, label in labels
        ]
        return [make_text(make_table([corner, *symbols], rows), part="weights")]
    names: list[Content] = [*symbols]
    order = [-1, *range(len(names) - 1)][: MAX_LIVE_WEIGHTS // R]
    if features.degree == 1:
        order = list(range(len(names)))
    if split.dataset.is_wide:  # the largest that were trained
        largest = np.argsort(-np.abs(W[-1, :, :-1]).max(axis=0), kind="stable")
        order = [*np.sort(largest[: max(4, MAX_WIDE_WEIGHTS // R)]).tolist(), -1]
    if features.degree == 1 or split.dataset.is_wide:
        term_labels = abbreviate_names(format_term_labels(split, features), 20)
        if term_labels != list(format_feature_symbols(features.feature_count)):
            names[:-1] = [
                t"{symbol} <small>{label}</small>"
                for symbol, label in zip(symbols, term_labels, strict=False)
            ]
    # The bars are of the weights that were trained, whose sizes can be compared.
    fractions, colors = (W / (np.abs(W[-1]).max() or 1)).clip(-1, 1), get_class_colors(split)

    def make_cells(j: int) -> list[Content]:
        if R == 1:
            return [make_signed_bar(fractions[:, 0, j]), make_cell(0, j)]
        return [
            [
                make_cell(k, j),
                split.dataset.is_wide and make_signed_bar(fractions[:, k, j], colors[k]),
            ]
            for k in range(R)
        ]

    rows = [make_table_row([names[j], *make_cells(j)]) for j in order]
    if len(order) < len(names):
        rows.append(make_table_row([f"and {len(names) - len(order)} more, in the CSV export"]))
    table = make_table(
        [corner, *(render_class_labels(split) if R > 1 else ["", "value"])],
        rows,
        css_class="bars" if R == 1 else "thin-bars",
    )
    scaling = build_scaling_table(split, features) if features.degree > 1 else None
    return [
        make_text(table, "many" * split.dataset.is_wide, part="weights"),
        scaling and tag_part("weights", scaling),
    ]


def build_scaling_table(split: Split, features: FeatureTransform) -> OptionalBlock:
    """The means and deviations that standardized weights are applied with."""
    symbols = features.terms.format_input_names()
    names = [
        symbol if symbol == name else f"{symbol}: {name}"
        for symbol, name in zip(
            symbols,
            abbreviate_names(features.terms.format_input_names(split.dataset.features), 16),
            strict=True,
        )
    ]
    terms = [f"then {term}" for term in format_term_symbols(features)]
    rows = [
        make_table_row([name, format_significant(mean, 9), format_significant(scale, 9)])
        for labels, scaler in ((names, features.input_scaler), (terms, features.term_scaler))
        if scaler
        for name, mean, scale in zip(
            labels, scaler.mean.tolist(), scaler.scale.tolist(), strict=True
        )
    ]
    table = make_text(
        make_table(["(value − mean) / deviation", "mean", "deviation"], rows), "dense"
    )
    return make_collapsible("Means and deviations", table) if rows else None


def build_collinearity_note(split: Split, problem: Problem) -> OptionalBlock:
    terms = problem.features.terms.format_names(split.dataset.features)
    note = format_collinearity(terms, problem.optimum.collinear_terms)
    return make_text(note, "status separable") if note else None


def build_confusion_table(names: Sequence[Content], counts: np.ndarray, title: str) -> Block:
    fractions = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(min=1e-300))
    cells = [
        [
            make_heat_cell(format_weight_total(count) if count else "·", fractions[i, j], i == j)
            for j, count in enumerate(row)
        ]
        for i, row in enumerate(counts)
    ]
    heading = t"<b>{title}: {counts.trace() / counts.sum():.1%} right.</b>"
    key = t"<small>rows are true, columns predicted</small>"
    return make_text(t"<p>{heading} {key}</p>{make_matrix(names, cells)}", "grows")
