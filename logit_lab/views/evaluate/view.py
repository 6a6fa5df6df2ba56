"""The evaluation page's layout, and its tables of counts."""

import numpy as np

import core
from core import Status
from core.arrays import Vector
from core.metrics import ConfusionCounts, compute_confusion_counts, compute_confusion_matrix
from core.problem import Problem
from core.scores import predict_classes
from logit_lab.analysis.diagnosis import suggest_larger_penalty
from logit_lab.analysis.evaluation import compute_optimal_scores, evaluate_thresholds
from logit_lab.analysis.problems import get_problem
from logit_lab.analysis.slices import get_slice
from logit_lab.analysis.splits import Split, load_split
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_formula,
    make_heat_cell,
    make_table,
    make_table_row,
    make_text,
    make_transport,
)
from logit_lab.components.controls import bind_to_item, make_even_stops, make_text_input
from logit_lab.components.markup import Content
from logit_lab.components.numbers import (
    format_for_input,
    format_number,
    format_operand,
    make_live_number,
    make_live_text,
)
from logit_lab.components.palette import PENALTY_COLOR, make_swatch
from logit_lab.figures.curves import (
    Evaluations,
    build_calibration_plot,
    build_error_cost_plot,
    build_histogram_plot,
    build_precision_plot,
    build_roc_plot,
)
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.figures.layers import OFF_AXIS, make_line
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.formatting import abbreviate_names
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.settings.schema import Settings, ViewSettings
from logit_lab.views.contributions import build_contributions
from logit_lab.views.evaluate.coefficients import build_coefficient_table, build_prediction_form
from logit_lab.views.model_picture import build_model_picture, build_slice_settings
from logit_lab.views.page import Page, PageContext, View, build_tab_bar
from logit_lab.views.prose import build_lesson, build_source_code
from logit_lab.views.readouts import build_confusion_table, render_class_labels
from logit_lab.views.run_status import make_remedy_button
from logit_lab.views.shared_controls import (
    build_focus_picker,
    build_holdout_button,
    build_model_controls,
)

TABS = {
    "curves": "Threshold",
    "costs": "Costs",
    "classes": "All classes",
    "calibration": "Calibration",
    "odds": "Coefficients",
    "predict": "Predict",
    "code": "Code",
}
ARGMAX_TABS = ("classes", "odds", "predict")  # with over two classes, these use no threshold


def build_view(settings: Settings, _: PageContext) -> View:
    split, view = load_split(settings.data), settings.view
    problem, k = get_problem(split, settings.model), split.get_focus_class(view.focus_class)
    optimum, is_multiclass = problem.optimum, len(split.class_names) > 2
    tab, tab_bar = build_tab_bar(
        view, {name: title for name, title in TABS.items() if is_multiclass or name != "classes"}
    )
    thresholds = np.union1d(make_even_stops(0, 1, 0.01), [view.threshold])
    timeline, log_odds = Timeline("threshold", thresholds, view.threshold), core.logit(thresholds)
    transport = make_transport("Threshold", timeline, 15)
    plane = get_slice(split, view)
    model = make_model_spec(optimum.features, optimum.W, k, Frames(log_odds), plane=plane)
    threshold_line = make_line(
        [-OFF_AXIS, OFF_AXIS], Frames(np.column_stack([thresholds] * 2)), "accent", 2
    )
    below = [threshold_line] if len(split.dataset.features) == 1 else []
    rule: Content = (
        t"Predict <b>{abbreviate_names(split.class_names, 20)[k]}</b> where p ≥ "
        t"{make_live_text(transport.labels)}, "
        t"that is, where its log-odds ≥ {make_live_number(log_odds, 2, 0)}."
    )
    if is_multiclass and tab in ARGMAX_TABS:
        model, below = make_model_spec(optimum.features, optimum.W, plane=plane), []
        rule = "Here the likeliest class is predicted; the threshold acts on the Threshold tab."
    if optimum.status is not Status.CONVERGED:
        headline = (
            "No finite optimum"
            if optimum.status is Status.SEPARABLE
            else "The optimum was not reached"
        )
        remedy = make_remedy_button(suggest_larger_penalty(problem))
        rule = t"{rule} <b>{headline}:</b> these probabilities are too sure. {remedy}"
    evaluations = evaluate_thresholds(split, problem, k, tuple(thresholds.tolist()))
    class_colors = get_class_colors(split)
    colors = [PENALTY_COLOR if is_multiclass else class_colors[0], class_colors[k]]
    return View(
        top=transport,
        controls=[
            build_slice_settings(plane)
            or build_lesson(
                "A threshold turns probabilities into decisions. "
                "Raising it gives fewer false alarms and more misses.",
                "Find the threshold that catches 95% of the positives.",
            ),
            build_focus_picker(split, view),
            *build_model_controls(settings.data, settings.model),
            build_holdout_button(split),
        ],
        main=[
            build_histogram_plot(evaluations["Training"], thresholds, colors)
            if tab in ("curves", "costs")
            else None,
            *build_model_picture(
                plane,
                view,
                optimum.features,
                optimum.W,
                below,
                model=model,
                marks_example=tab == "predict",
            ),
        ],
        side=[tab_bar, *_build_side_panel(tab, split, problem, evaluations, thresholds, view)],
        footer=make_text(rule, "status", part="status"),
        layout="even",
        timeline=timeline,
        cost=optimum.cost,
        summary=f"Cost J = {format_number(optimum.cost)}",
    )


def _build_side_panel(
    tab: str,
    split: Split,
    problem: Problem,
    evaluations: Evaluations,
    thresholds: Vector,
    view: ViewSettings,
) -> list[OptionalBlock]:
    if tab == "costs":
        return _build_error_costs(evaluations["Training"].counts, thresholds, view.error_costs)
    if tab == "code":
        return [build_source_code(compute_confusion_counts, ConfusionCounts)]
    if tab == "odds":
        return build_coefficient_table(split, problem)
    if tab == "predict":
        if split.dataset.is_wide or split.dataset.categories:
            W = np.repeat(problem.optimum.W[None], len(thresholds), axis=0)
            return build_contributions(
                get_slice(split, view), view, problem, problem.optimum.features, W
            )
        return build_prediction_form(split, problem, view.probe)
    if tab == "calibration":
        text = (
            "On the diagonal, things given a probability of 0.7 happen 70% of the time. "
            "Each number is a count of rows."
        )
        return [build_calibration_plot(evaluations), make_text(text, "quiet")]
    if tab == "classes":
        K, names = len(split.class_names), render_class_labels(split)
        if K >= 5:
            names = [
                make_swatch(k, str(i)) for i, k in enumerate(split.nonempty_class_indices.tolist())
            ]
        return [
            build_confusion_table(
                names, compute_confusion_matrix(y, predict_classes(Z), K, weights), title
            )
            for title, (Z, y, weights) in compute_optimal_scores(split, problem).items()
        ]
    return [
        make_box(
            "pair", *(_build_count_table(title, each.counts) for title, each in evaluations.items())
        ),
        _build_metrics_table(evaluations),
        make_box("pair", build_roc_plot(evaluations), build_precision_plot(evaluations)),
    ]


def _make_live_count(counts: Vector) -> Content:
    return make_live_number(counts, 3 if (counts % 1).any() else 0, 0)


def _build_error_costs(
    counts: ConfusionCounts, thresholds: Vector, costs: tuple[float, ...]
) -> list[OptionalBlock]:
    totals, (miss, alarm) = costs[0] * counts.fn + costs[1] * counts.fp, map(format_operand, costs)
    fn, fp = map(_make_live_count, (counts.fn, counts.fp), strict=False)
    inputs = [
        bind_to_item(make_text_input("error_costs", format_for_input(costs[i]), label), i, costs)
        for i, label in enumerate(("A miss costs", "A false alarm costs"))
    ]
    decimals = (
        0 if all(float(each).is_integer() for each in costs) and not (totals % 1).any() else 3
    )
    return [
        make_box("pair", *inputs),
        make_formula(
            t"{miss} × {fn} + {alarm} × {fp} = <b>{make_live_number(totals, decimals, 0)}</b>"
        ),
        build_error_cost_plot(thresholds, totals),
    ]


def _build_count_table(title: str, counts: ConfusionCounts) -> Block:
    matrix = np.array([[counts.tn, counts.fp], [counts.fn, counts.tp]])
    fractions = matrix / matrix.sum(axis=1, keepdims=True).clip(min=1e-300)
    rows = []
    for i, truth in enumerate(("truly no", "truly yes")):
        cells = (
            make_heat_cell(_make_live_count(matrix[i, j]), Frames(fractions[i, j]), i == j)
            for j in (0, 1)
        )
        rows.append(make_table_row([truth, *cells]))
    return make_text(
        make_table([t"<b>{title}</b>", "says no", "says yes"], rows, css_class="matrix"),
        part="matrix",
    )


def _build_metrics_table(evaluations: Evaluations) -> Block:
    rows = []
    for title, each in evaluations.items():
        metrics = each.counts.precision, each.counts.recall, each.counts.f1, each.counts.accuracy
        rows.append(
            make_table_row(
                [
                    title,
                    *(make_live_number(values, 3, 0) for values in metrics),
                    format_number(each.auc, 3, 0),
                ]
            )
        )
    counts = evaluations["Training"].counts
    accuracy = (counts.tn + counts.fp)[0] / (counts.tn + counts.fp + counts.fn + counts.tp)[0]
    rows.append(
        make_table_row(
            ["Always “no”", "", "0.000", "", format_number(accuracy, 3, 0), "0.500"],
            t'data-part="baseline"',
        )
    )
    return make_text(
        make_table(["", "Precision", "Recall", "F1", "Accuracy", "AUC"], rows), part="metrics"
    )


PAGE = Page(
    "evaluate",
    {"source": "cancer", "test_fraction": 0.3},
    title="Evaluate",
    build=build_view,
    tabs=TABS,
)
