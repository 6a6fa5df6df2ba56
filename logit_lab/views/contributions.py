"""One example's score, term by term: from the bias, through each wⱼxⱼ, to z and p."""

from dataclasses import replace

import numpy as np

import core
from core.arrays import FloatArray
from core.features import FeatureTransform
from core.problem import Problem
from core.scores import compute_log_odds
from core.validation import MAX_TERM
from logit_lab.analysis.problems import validate_terms
from logit_lab.analysis.slices import Slice, get_selected_row, get_slice
from logit_lab.analysis.splits import Split, load_split, select_plotted_rows
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_button,
    make_change,
    make_collapsible,
    make_range_bar,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.controls import make_text_input
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_operand, make_live_number
from logit_lab.components.palette import make_swatch
from logit_lab.components.parts import tag_part
from logit_lab.datasets.editing import find_nearest_row, round_point
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.formatting import abbreviate_names, truncate_text
from logit_lab.limits import InputError
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import Settings, SettingsPatch, ViewSettings
from logit_lab.views.model_picture import build_value_controls
from logit_lab.views.readouts import (
    choose_reported_decimals,
    format_reported_units,
    format_term_labels,
    render_class_labels,
)
from logit_lab.views.shared_controls import build_focus_picker

MAX_LISTED_TERMS = 9


def build_contributions(
    plane: Slice, view: ViewSettings, problem: Problem, features: FeatureTransform, W: FloatArray
) -> list[OptionalBlock]:
    """`W` has a matrix for each frame."""
    split = plane.split
    k = split.get_focus_class(view.focus_class)
    message = make_text_input("message", view.message, "Type a message", is_live=True)
    return [
        make_box("wide", message, id="message") if split.measure_message else None,
        build_focus_picker(split, view, "The score of"),
        make_text(
            _render_waterfall(plane, problem, features, W, k),
            "whole",
            "waterfall",
            part="contributions",
        ),
        _build_row_stepper(split, view),
        tag_part(
            "buttons",
            make_collapsible("Type the values", *build_value_controls(plane, includes_axes=True)),
        ),
    ]


def _build_row_stepper(split: Split, view: ViewSettings) -> Block:
    data = split.dataset
    row = get_selected_row(data, view)
    status: Content = "Click a point, or step through the rows."
    if row is not None:
        status = (
            t"Row {row + 1:,} is "
            t"{make_swatch(int(data.y[row]), truncate_text(data.classes[data.y[row]], 24))}"
        )
    buttons = [
        make_button(
            symbol,
            make_change(selected_row=0 if row is None else (row + offset) % len(data.y)),
            name=name,
        )
        for symbol, offset, name in (("‹", -1, "Previous row"), ("›", 1, "Next row"))
    ]
    return make_text(t"{buttons}<span>{status}</span>", "row", "stepper", part="buttons")


def _render_waterfall(
    plane: Slice, problem: Problem, features: FeatureTransform, W: FloatArray, k: int
) -> Content:
    split, row = plane.split, plane.values[None]
    validate_terms(features.terms, replace(split.dataset, X=row), "The example")
    x = features.get_reported_transform().transform(row)[:, 0]
    if not np.abs(x).max() < MAX_TERM:
        raise InputError(
            "The example is too far from the data: "
            f"its score overflows at degree {features.degree}."
        )
    weights = features.report_weights(W)
    w, names = (
        weights[:, k if W.shape[1] > 1 else 0],
        abbreviate_names(format_term_labels(split, features), 18),
    )
    products, decimals = w * x, choose_reported_decimals(problem, features)
    listed = np.sort(
        np.argsort(-np.abs(products[-1, :-1]), kind="stable")[:MAX_LISTED_TERMS]
    ).tolist()
    others = np.setdiff1d(np.arange(len(x) - 1), listed)
    labels: list[list[Content]] = [["bias", "", ""]]
    labels += [
        [names[j], make_live_number(w[:, j], decimals[j], 0), t"× {format_operand(x[j], 8)}"]
        for j in listed
    ]
    addends = [products[:, -1], *products.T[listed]]
    if len(others):
        labels.append([f"{len(others)} more", "", ""])
        addends.append(products[:, others].sum(axis=1))
    totals = np.cumsum([np.zeros(len(W)), *addends], axis=0)
    fractions = (totals / max(4, np.abs(totals[:, -1]).max())).clip(-1, 1)
    colors = get_class_colors(split)
    sign_colors = ("var(--muted)" if len(colors) > 2 else colors[0], colors[k])
    rows = [
        make_table_row(
            [
                *label,
                make_live_number(addend, 3, 0),
                make_range_bar(fractions[i], fractions[i + 1], sign_colors[int(addend[-1] >= 0)]),
            ]
        )
        for i, (label, addend) in enumerate(zip(labels, addends, strict=True))
    ]
    z = make_live_number(totals[-1], 3, 0)
    probability = core.sigmoid(compute_log_odds((weights @ x).T, k))
    footer = make_table_row(
        ["score z", "", "", z, make_range_bar(fractions[0], fractions[-1], "var(--ink)")]
    )
    formula = t"σ({z})" if W.shape[1] == 1 else t"softmax of the {W.shape[1]} scores"
    table = make_table(
        [t"<small>{format_reported_units(features)}</small>", "w", "x", "w·x", ""],
        rows,
        footer,
        "waterfall",
    )
    return (
        t'{table}<p class="formula" data-part="probability">'
        t"p({render_class_labels(split)[k]}) = {formula} = "
        t"<b>{make_live_number(probability, 3, 0)}</b></p>"
    )


def pick_row(settings: Settings, x: float, y: float) -> SettingsPatch:
    """Select the plotted row under the pointer, or else put the example there."""
    plane = get_slice(load_split(settings.data), settings.view)
    index = find_nearest_row(select_plotted_rows(plane.plotted), np.array([x, y]))
    if index is not None:
        return {"selected_row": int(plane.split.plotted_row_indices[index])}
    point = round_point(plane.plotted.dataset, x, y)
    return {
        "probe": point,
        "selected_row": None,
        "message": "",
        "feature_values": tuple(plane.values.tolist()),
    }
