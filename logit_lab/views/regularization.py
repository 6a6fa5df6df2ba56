"""The converged model, as λ moves from none to far too much."""

from dataclasses import replace

import numpy as np

from core import Status
from core.penalty import Penalty
from core.regularization import compute_regularization_path
from logit_lab.analysis.problems import get_problem
from logit_lab.analysis.slices import get_slice
from logit_lab.analysis.splits import Split, load_split
from logit_lab.analysis.sweep import (
    FOLD_COUNT,
    Sweep,
    compute_l2_sweep,
    compute_loss_grid,
    compute_sweep,
    compute_validation_losses,
)
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_button,
    make_change,
    make_text,
    make_tiles,
    make_transport,
)
from logit_lab.components.controls import make_even_stops, make_slider, make_text_input, make_toggle
from logit_lab.components.numbers import (
    format_for_input,
    make_live_number,
    make_live_percent,
    make_live_text,
)
from logit_lab.components.parts import tag_part
from logit_lab.exports.tables import export_sweep_history
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.figures.lam_plots import build_geometry_plot, build_losses_plot, build_weights_plot
from logit_lab.formatting import abbreviate_names
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import RunAction
from logit_lab.settings.schema import Settings, SettingsPatch, ViewSettings
from logit_lab.views.data.editor import is_drawable
from logit_lab.views.model_picture import build_model_picture, build_slice_settings
from logit_lab.views.page import ExportFormat, Page, PageContext, View, build_tab_bar
from logit_lab.views.penalty_formulas import build_calculator, build_sparse_formula, render_cost
from logit_lab.views.prose import build_lesson, build_source_code
from logit_lab.views.readouts import build_scaling_table, build_weights_table, format_term_labels
from logit_lab.views.shared_controls import (
    build_data_section,
    build_data_settings,
    build_feature_controls,
    build_holdout_button,
)

TABS = {
    "losses": "Losses",
    "weights": "Weights",
    "geometry": "Geometry",
    "penalty": "Penalty",
    "code": "Code",
}
EXAMPLE = {
    "source": "moons",
    "row_count": 80,
    "noise": 0.7,
    "seed": 1,
    "test_fraction": 0.4,
    "degree": 7,
    "standardize": True,
    "lam": 1e-5,
}
ZERO_LAM_NOTES = {
    Status.SEPARABLE: "No finite optimum at λ = 0: larger weights always cost less.",
    Status.STEP_LIMIT: "Nearly separable: the optimum at λ = 0 was not pinned down.",
}


def build_view(settings: Settings, _: PageContext) -> View:
    split, view = load_split(settings.data), settings.view
    sweep = compute_sweep(split, settings.model, view.sweep_lam)
    path, plane = sweep.path, get_slice(split, view)
    timeline = Timeline("sweep_lam", path.lams, settings.swept_lam)
    transport = make_transport("λ", timeline, 15)
    tab, tab_bar = build_tab_bar(view, TABS)
    squares = (path.training_W[:, :, :-1] ** 2).sum(axis=(1, 2))
    lam, cost, accuracy = (
        make_live_text(transport.labels),
        make_live_number(path.costs),
        make_live_percent(sweep.accuracies),
    )
    zero_lam_note = ZERO_LAM_NOTES.get(path.optima[0].status, "")
    norm_name = "‖w‖, standardized" if sweep.problem.features.input_scaler else "‖w‖"
    tiles = {
        "accuracy": ("Training accuracy", accuracy),
        "norm": (norm_name, make_live_number(np.sqrt(squares), 2, 3)),
    }
    if sweep.test_losses is not None:
        tiles["test"] = "Test loss", make_live_number(sweep.test_losses)
    if tab == "code":
        tiles["alpha"] = "scikit-learn's alpha", lam
    elif settings.model.l1_ratio:
        counts = np.count_nonzero(path.training_W[:, :, :-1].any(axis=1), axis=1)
        tiles["norm"] = "Terms in use", t"{make_live_number(counts, 0, 0)} of {path.W.shape[2] - 1}"
    formula = [
        t"{render_cost(sweep, lam)} = <b>{cost}</b>",
        t" &ensp;<b>{make_live_text(['', zero_lam_note], path.lams == 0)}</b>",
    ]
    reveal = make_button("Reveal the test points", make_change(hidden_parts=()), "primary")
    is_test_hidden = (
        "test" in view.hidden_parts and sweep.test_losses is not None and not view.scene
    )
    return View(
        top=make_box(
            "with-action",
            transport,
            tag_part(
                "buttons",
                make_toggle(
                    "l1_ratio",
                    bool(settings.model.l1_ratio),
                    "Penalize Σ|w|, which sets weights to exactly 0",
                    "L1",
                ),
            ),
            make_text(make_button("Use this λ", RunAction("use_lam")), part="buttons"),
        ),
        controls=[
            build_slice_settings(plane)
            or build_lesson(
                "With no penalty the boundary contorts to please every point. λ charges for large "
                "weights, and so smooths it.",
                f"{'Hold out some rows, drag λ' if sweep.test_losses is None else 'Drag λ'}, "
                "and stop where "
                "the test loss is lowest.",
            ),
            *build_data_section(settings.data),
            make_text_input(
                "lam",
                format_for_input(settings.model.lam),
                "Penalty λ in use",
                "The λ of the other pages",
            ),
            *build_feature_controls(split, settings.model),
            make_text(
                make_button(f"Pick λ by {FOLD_COUNT}-fold cross-validation", RunAction("validate")),
                "stack",
            ),
            build_holdout_button(split),
            build_data_settings(settings.data),
        ],
        main=build_model_picture(plane, view, path.features, path.W),
        side=[
            tab_bar,
            make_tiles(**tiles),
            *_build_side_panel(tab, split, sweep, view),
            make_text(reveal, "stack") if is_test_hidden else None,
        ],
        footer=make_text(formula, "formula", part="cost"),
        layout="worked"
        if tab == "code" or (tab == "geometry" and settings.model.l1_ratio)
        else "even",
        timeline=timeline,
        cost=Frames(path.costs),
        summary=t"λ = {lam}, cost J = {cost}, accuracy {accuracy}",
    )


def _build_side_panel(
    tab: str, split: Split, sweep: Sweep, view: ViewSettings
) -> list[OptionalBlock]:
    path, problem = sweep.path, sweep.problem
    if tab == "code":
        return [
            build_source_code(
                Penalty.cost, Penalty.gradient, Penalty.shrink_weights, compute_regularization_path
            )
        ]
    if tab == "penalty":
        scaling = (
            build_scaling_table(split, problem.features) if problem.features.degree == 1 else None
        )
        return [
            *(
                build_calculator(view)
                if not problem.l1_ratio
                else [
                    make_slider(
                        "l1_ratio",
                        problem.l1_ratio,
                        make_even_stops(0.05, 1, 0.05),
                        "1 is L1 alone; below it, L2 is mixed in",
                        label="L1 ratio ρ",
                        is_live=False,
                    )
                ]
            ),
            *build_weights_table(split, problem, path.features, path.W),
            scaling,
        ]
    if tab == "losses":
        validation = (
            compute_validation_losses(split, problem) if view.show_cross_validation else None
        )
        return [build_losses_plot(sweep, validation)]
    if tab == "weights":
        names = abbreviate_names(format_term_labels(split, problem.features), 16)
        return [
            build_weights_plot(sweep, get_class_colors(split), names),
            build_sparse_formula(split, sweep),
        ]
    if path.W.shape[1:] == (1, 3):
        text = "The optimum is where the curves just touch. The bias is at its best throughout."
        grid = compute_loss_grid(split, problem)
        plot: Block = build_geometry_plot(sweep, grid)
        if problem.l1_ratio:
            circle = tag_part("circle", build_geometry_plot(compute_l2_sweep(split, sweep), grid))
            plot = make_box("pair", circle, plot)
            text += " A corner lies on an axis, where a weight is exactly 0."
        return [plot, make_text(text, "quiet", part="terms")]
    simpler = make_change(degree=max(1, 3 - len(split.dataset.features)), terms=())
    if len(split.class_names) > 2 or not is_drawable(split.dataset):
        simpler = make_change(source="blobs", class_count=2, degree=1, terms=())
    button = make_button("Show a model with two weights", simpler, "primary")
    return [
        make_text(
            t"<p>A plane holds two weights, "
            t"and this model has {path.W[0, :, :-1].size}.</p>{button}",
            "stack",
        )
    ]


def _pick_lam_by_validation(settings: Settings) -> SettingsPatch:
    split = load_split(settings.data)
    lams, losses = compute_validation_losses(
        split, get_problem(split, replace(settings.model, lam=0.0))
    )
    return {
        "lam": float(lams[losses.argmin()]),
        "sweep_lam": None,
        "show_cross_validation": True,
        "active_tab": "losses",
    }


def _export_path(settings: Settings) -> bytes:
    split = load_split(settings.data)
    return export_sweep_history(
        split, compute_sweep(split, settings.model, settings.view.sweep_lam)
    )


PAGE = Page(
    "regularization",
    EXAMPLE,
    {"hidden_parts": ("test",)},
    title="Regularization",
    build=build_view,
    tabs=TABS,
    actions={
        "validate": _pick_lam_by_validation,
        "use_lam": lambda settings: {"lam": settings.swept_lam},
    },
    exports={"csv": ExportFormat("History as CSV", _export_path)},
)
