"""Softmax regression, trained on the current data."""

from dataclasses import replace

import numpy as np

import core
from core import Model
from core.arrays import Matrix, Vector
from core.scores import cross_entropy, expand_class_scores
from logit_lab.analysis.problems import compute_point_scores, get_optimal_model
from logit_lab.analysis.slices import load_plane_split
from logit_lab.analysis.splits import Split, make_one_vs_rest, select_first_feature
from logit_lab.analysis.training import compute_run, limit_step_count, train_two_row_softmax
from logit_lab.components.blocks import (
    make_box,
    make_formula,
    make_table,
    make_table_row,
    make_text,
    make_transport,
)
from logit_lab.components.controls import make_select, make_toggle
from logit_lab.components.numbers import (
    format_number,
    format_numbers,
    format_operand,
    format_significant,
    make_live_number,
)
from logit_lab.components.palette import PINNED_RUN_COLORS
from logit_lab.components.parts import tag_part
from logit_lab.datasets.editing import round_point
from logit_lab.figures.data_plot import build_data_plot, make_outline
from logit_lab.figures.layers import make_marker, make_point_label
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import make_legend_entry
from logit_lab.figures.softmax_plots import (
    build_class_maps,
    build_score_line_plots,
    build_twin_cost_plot,
)
from logit_lab.formatting import abbreviate_names
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block, GestureSpec
from logit_lab.protocol.messages import Timeline
from logit_lab.settings.schema import Settings, TrainingSettings, ViewSettings
from logit_lab.views.page import View
from logit_lab.views.prose import build_derivation, build_examples, build_lesson
from logit_lab.views.readouts import (
    build_scaling_table,
    choose_reported_decimals,
    format_reported_units,
    format_weight_symbols,
    render_class_labels,
)
from logit_lab.views.run_status import build_optimum_warning
from logit_lab.views.shared_controls import (
    build_data_section,
    build_focus_picker,
    build_model_controls,
    build_penalty_control,
)

TWO_CLASS_STEP_COUNT = 200
MAX_REFERENCE_WEIGHTS = 2
SOFTMAX_DERIVATION = (
    (r"\log(p_k / p_0) = z_k", "linear against class 0, so z₀ = 0"),
    (r"p_k = p_0\,e^{z_k}", "undo the log"),
    (r"1 = p_0 \sum e^{z_j}", "the p sum to 1"),
    (r"p_k = e^{z_k} / \sum e^{z_j}", ""),
)


def _trace_model(split: Split, model: Model, view: ViewSettings) -> tuple[Vector, Vector, Block]:
    """Return the traced point, each class's score there, and the plot on which it is dragged."""
    center = np.reshape(split.dataset.get_axis_limits(), (2, 2)).mean(axis=1)
    point = np.array(view.probe or round_point(split.dataset, *center.tolist()))
    z = compute_point_scores(model, point)
    plot = build_data_plot(
        split,
        view,
        make_model_spec(model.features, model.W),
        above=[make_marker(point, "ink", 8, "diamond"), make_point_label(point, "x")],
        gestures=[GestureSpec("trace")],
        has_probe=False,
    )
    return point, z, plot


def _format_point(point: Vector, feature_count: int) -> str:
    return f"x = ({', '.join(format_significant(x, 10) for x in point[:feature_count])})"


def build_lines_view(settings: Settings) -> View:
    split = select_first_feature(load_plane_split(settings))
    model = get_optimal_model(split, replace(settings.model, degree=1, terms=()))
    left, right, *_ = split.dataset.get_axis_limits()
    x, _ = settings.view.probe or round_point(split.dataset, (left + right) / 2, 0.5)
    z = compute_point_scores(model, [x])
    rows = [
        make_table_row([name, *format_numbers([z[k], core.softmax(z)[k]], 3, 0)])
        for k, name in enumerate(render_class_labels(split))
    ]
    return View(
        controls=[
            build_lesson(
                "On one feature, each class's score is a straight line. "
                "The highest line wins, and the gaps say by how much.",
                "Drag x to where two lines cross.",
            ),
            *build_data_section(settings.data),
            build_penalty_control(split, settings.model),
        ],
        main=build_score_line_plots(split, model, x),
        side=[
            make_text(
                make_table([f"x = {format_significant(x, 10)}", "z", "p"], rows),
                "large",
                part="table",
            )
        ],
        footer=build_optimum_warning(model.problem),
        cost=model.cost,
    )


def build_regions_view(settings: Settings) -> View:
    split = load_plane_split(settings)
    model = get_optimal_model(split, settings.model)
    point, z, plot = _trace_model(split, model, settings.view)
    label = min(settings.view.focus_class, len(z) - 1)
    p, y = core.softmax(z), core.one_hot(label, len(z))
    loss = format_number(cross_entropy(z[:, None], y[:, None]), 3, 0)
    rows = [
        make_table_row(
            [
                name,
                *format_numbers([z[k], p[k]], 3, 0),
                f"{y[k]:.0f}",
                format_number(p[k] - y[k], 3, 0),
            ]
        )
        for k, name in enumerate(render_class_labels(split))
    ]
    logarithm = f"−log {format_operand(p[label], 5)} = " if p[label] > 1e-300 else ""
    return View(
        controls=[
            build_lesson(
                "Each class has its own weights, and claims the region where its score is highest. "
                "Its gradient is the mean of (p − y)·x.",
                "Drag x across a boundary, and watch its loss.",
            ),
            *build_model_controls(settings.data, settings.model),
        ],
        main=[plot],
        side=[
            tag_part(
                "maps",
                make_box(
                    "maps many" if len(z) > 3 else "maps", *build_class_maps(split, model, point)
                ),
            ),
            make_select(
                "focus_class",
                label,
                dict(enumerate(abbreviate_names(split.class_names, 20))),
                "Suppose that x's label is",
            ),
            make_text(
                make_table(["", "z", "p", "one-hot y", "p − y"], rows), "grows", part="table"
            ),
            make_formula(
                f"{_format_point(point, model.features.feature_count)}, "
                f"y = ({','.join(f'{value:.0f}' for value in y)})",
                t"loss = −Σ y·log p = {logarithm}<b>{loss}</b>",
            ),
            build_examples(
                {
                    "Label 3 of 10": {
                        "source": "blobs",
                        "class_count": 10,
                        "focus_class": 3,
                        "lam": 1,
                    }
                }
            ),
        ],
        footer=build_optimum_warning(model.problem),
        cost=model.cost,
    )


def build_reference_view(settings: Settings) -> View:
    split = load_plane_split(settings)
    model = get_optimal_model(split, settings.model)
    point, z, plot = _trace_model(split, model, settings.view)
    features, names = model.features, render_class_labels(split)
    W, symbols = (
        expand_class_scores(features.report_weights(model.W)),
        format_weight_symbols(features),
    )
    decimals = choose_reported_decimals(model.problem, features)
    shown = [*range(len(symbols) - 1)][:MAX_REFERENCE_WEIGHTS] + [-1]
    hidden = slice(MAX_REFERENCE_WEIGHTS, -1)
    hidden_terms = features.transform(point[None, : features.feature_count])[hidden, 0]
    rest = [f"Σ wx of {len(hidden_terms)} more"] * bool(len(hidden_terms))

    def build_table(title: str, W: Matrix, z: Vector) -> Block:
        rows = []
        for k, (name, p) in enumerate(zip(names, core.softmax(z), strict=True)):
            weights = [format_number(W[k, j], decimals[j], 0) for j in shown]
            sums = format_numbers([W[k, hidden] @ hidden_terms] * len(rest) + [z[k]], 3, 0)
            rows.append(make_table_row([name, *weights, *sums, t"<b>{p:.3f}</b>"]))
        return make_text(
            make_table(
                [t"<b>{title}</b>", *(symbols[j] for j in shown), *rest, "z at x", "p"], rows
            ),
            "grows",
        )

    units = (
        f"At {_format_point(point, features.feature_count)}, "
        f"with weights {format_reported_units(features)}."
    )
    return View(
        controls=[
            build_lesson(
                "Take class 0's weights from every row. All scores shift alike, so no probability "
                "changes, and each z becomes a log-odds against class 0.",
                "Drag x, and compare the two p columns.",
            ),
            *build_model_controls(settings.data, settings.model),
        ],
        main=[plot],
        side=[
            make_text(units, "quiet"),
            build_table("As trained", W, z),
            tag_part("shifted", build_table("Less row 0", W - W[0], z - z[0])),
            build_scaling_table(split, features) if features.degree > 1 else None,
            build_derivation(settings.view, "Softmax from log-odds", *SOFTMAX_DERIVATION),
        ],
        footer=build_optimum_warning(model.problem),
        layout="even",
        cost=model.cost,
    )


def build_two_class_view(settings: Settings) -> View:
    """One row of weights through a sigmoid, and two rows through softmax, each really trained."""
    all_classes, view = load_plane_split(settings), settings.view
    split, model = (
        make_one_vs_rest(all_classes, view.focus_class),
        replace(settings.model, degree=1, terms=(), l1_ratio=0.0),
    )
    training = TrainingSettings(step_count=limit_step_count(split, model, TWO_CLASS_STEP_COUNT))
    sigmoid_run = compute_run(split, model, training).run
    softmax_run = train_two_row_softmax(sigmoid_run, 2 if view.match_sigmoid else 1)
    steps, features = (
        np.minimum(sigmoid_run.frames, softmax_run.steps),
        sigmoid_run.problem.features,
    )
    W, V, softmax_costs = sigmoid_run.history, softmax_run.history[steps], softmax_run.costs[steps]
    weights = {
        "softmax, row 0": V[:, 0],
        "softmax, row 1": V[:, 1],
        "row 1 − row 0": V[:, 1] - V[:, 0],
        "sigmoid": W[:, 0],
    }
    rows = [
        make_table_row([name, *map(make_live_number, values.T)]) for name, values in weights.items()
    ]
    corner = t"<small>{'standardized' if features.input_scaler else "in the data's units"}</small>"
    summaries = [
        t"{name}: α = {format_significant(run.learning_rate)}, "
        t"λ = {format_significant(run.problem.lam)}, "
        t"J = <b>{make_live_number(costs, 6)}</b>"
        for name, run, costs in (
            ("sigmoid", sigmoid_run, sigmoid_run.costs),
            ("softmax", softmax_run, softmax_costs),
        )
    ]
    color, timeline = PINNED_RUN_COLORS["A"], Timeline("step", sigmoid_run.frames, view.step)
    outline = make_outline(make_model_spec(features, V), f"{color}70", 10)
    return View(
        top=make_transport("Step", timeline, 15),
        controls=[
            build_lesson(
                "With two classes, p₁ = σ(z₁ − z₀). Two rows each take a step, so softmax retraces "
                "the sigmoid at half the rate and twice the penalty.",
                "Press Play. Then switch the matching off.",
            ),
            make_toggle("match_sigmoid", view.match_sigmoid),
            *build_data_section(settings.data),
            build_penalty_control(split, model),
            build_focus_picker(all_classes, view),
        ],
        main=[
            build_data_plot(
                split,
                view,
                make_model_spec(features, W),
                [tag_part("softmax", outline)],
                legend=[make_legend_entry("two-row softmax", color, part="softmax")],
            )
        ],
        side=[
            build_twin_cost_plot(sigmoid_run, softmax_costs),
            make_text(make_table([corner, *format_weight_symbols(features)], rows), part="weights"),
            build_scaling_table(split, features),
            make_formula(*summaries),
        ],
        timeline=timeline,
        cost=Frames(sigmoid_run.costs),
        summary=summaries[0],
    )
