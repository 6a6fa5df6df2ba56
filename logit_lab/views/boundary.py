"""A straight boundary, set by hand."""

from typing import Any

import numpy as np

import core
from core import Model
from core.terms import format_feature_symbols
from logit_lab.analysis.manual_boundary import (
    LECTURE_WEIGHTS,
    RAW_LINEAR_MODEL,
    ManualBoundary,
    make_manual_boundary,
)
from logit_lab.analysis.playback import compute_playback
from logit_lab.analysis.problems import get_optimal_model, get_problem
from logit_lab.analysis.slices import load_plane_split
from logit_lab.analysis.training import compute_run
from logit_lab.components.blocks import (
    make_bar,
    make_button,
    make_change,
    make_formula,
    make_table,
    make_table_row,
    make_text,
    make_tiles,
    make_transport,
)
from logit_lab.components.controls import bind_to_item, make_even_stops, make_slider
from logit_lab.components.markup import Content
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
from logit_lab.figures.boundary_plots import build_boundary_plot, build_surface_plot
from logit_lab.figures.data_plot import build_data_plot, make_outline
from logit_lab.figures.loss_plot import build_loss_plot, get_best_cost_name
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import make_legend_entry
from logit_lab.figures.sigmoid_plots import build_sigmoid_plot
from logit_lab.formatting import format_weight_names
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.settings.schema import ModelSettings, Settings, SettingsPatch, TrainingSettings
from logit_lab.views.page import Page, Tabs, View, follow_pointer, make_tabbed_builder
from logit_lab.views.prose import build_derivation, build_examples, build_lesson
from logit_lab.views.readouts import build_weights_table, render_class_labels
from logit_lab.views.run_status import build_optimum_warning, build_run_warning
from logit_lab.views.shared_controls import build_data_section, build_focus_picker

LECTURE_POINTS = {"z = 0.8": (2.8, 1), "z = −1.2": (0.8, 1), "z = 0": (2, 1)}
BIAS_DERIVATION = (
    (r"z = w^\top x + b", ""),
    (r"z = w^\top x + b \times 1", ""),
    (r"\tilde x = (x, 1),\ \tilde w = (w, b)", "one entry longer"),
    (r"z = \tilde w^\top \tilde x", "and its sign gives the class"),
)


def _get_boundary(settings: Settings) -> ManualBoundary:
    return make_manual_boundary(load_plane_split(settings), settings.view)


def _make_view(settings: Settings, boundary: ManualBoundary, lesson: Block, **areas: Any) -> View:
    """Add what every tab has: the lesson, the controls and the boundary's cost."""
    values, n = boundary.values, boundary.feature_count
    labels = [*(f"Weight {name}" for name in format_weight_names(n)[:-1]), "Bias b"]
    stops = [unit * make_even_stops(-8, 8, 0.1) for unit in boundary.weight_units[:n]]
    stops.append(boundary.bias_unit * make_even_stops(-8, 8, 0.04))
    sliders = [
        bind_to_item(make_slider("boundary_weights", value, stops[j], label=labels[j]), j, values)
        for j, value in enumerate(values)
    ]
    focus_picker = build_focus_picker(load_plane_split(settings), settings.view)
    model = boundary.model
    defaults: dict[str, Any] = {
        "cost": model.cost,
        "summary": f"Your line: loss {format_number(model.cost)}",
    }
    return View(
        controls=[lesson, *sliders, *build_data_section(settings.data), focus_picker],
        **defaults | areas,
    )


def _list_rescalings(boundary: ManualBoundary) -> dict[str, SettingsPatch]:
    factors = {"Double all": 2, "Halve all": 0.5}
    return {
        name: {"boundary_weights": [factor * w for w in boundary.values]}
        for name, factor in factors.items()
    }


def _format_intercepts(boundary: ManualBoundary) -> str:
    axes = range(boundary.feature_count)
    intercepts = [
        ",\u00a0".join(format_significant(-boundary.b / w) if i == j else "0" for i in axes)
        for j, w in enumerate(boundary.w.tolist())
        if w
    ]
    if not intercepts:
        return "With w = 0 there is no boundary."
    return (
        f"z = 0 passes through {' and '.join(f'({point})' for point in dict.fromkeys(intercepts))}."
    )


def build_score_view(settings: Settings) -> View:
    boundary = _get_boundary(settings)
    z, names = boundary.z, render_class_labels(boundary.split)
    pairs = zip(boundary.values[:-1], boundary.point, strict=False)
    products = " + ".join(f"{format_operand(w, 12)} × {format_operand(x, 12)}" for w, x in pairs)
    z_text = format_significant(z, 5)
    lecture = {"boundary_weights": LECTURE_WEIGHTS} | (
        {} if boundary.fits_lecture else {"source": "blobs"}
    )
    examples = {name: lecture | {"probe": point} for name, point in LECTURE_POINTS.items()}
    return _make_view(
        settings,
        boundary,
        build_lesson(
            "The boundary is where z = 0. The arrow w stands at right angles to it, and the "
            "longer w is, the faster doubt ends.",
            "Drag the line, the arrow's tip or the point x.",
        ),
        main=[build_boundary_plot(boundary, settings.view, is_tracing=True)],
        side=[
            make_formula(
                t"z = w<sup>T</sup>x + b = {products} + {format_operand(boundary.b, 12)} = <b>"
                t"{z_text}</b>",
                t"p = σ({z_text}) = <b>{format_number(core.sigmoid(z), 3)}</b>",
                t"p {'≥' if z >= 0 else '<'} 0.5, "
                t"so predict <b>{names[z >= 0]}</b>{z == 0 and ' (a tie is class 1)'}",
            ),
            build_sigmoid_plot(z, "ink", "diamond"),
            make_formula(
                bool(boundary.norm)
                and (
                    f"z = ‖w‖ × distance = {format_operand(boundary.norm)} × "
                    f"{format_operand(z / boundary.norm)} = {format_significant(z, 4)}"
                ),
                _format_intercepts(boundary),
                part="distance",
            ),
            build_examples({**examples, **_list_rescalings(boundary)}),
        ],
    )


def build_surface_view(settings: Settings) -> View:
    boundary = _get_boundary(settings)
    max_slope = format_significant(boundary.norm * float(core.sigmoid_derivative(0)))
    return _make_view(
        settings,
        boundary,
        build_lesson(
            "The probability is one sigmoid, stretched along the boundary into a ramp. Labels "
            "lie on the floor and the ceiling.",
            "Turn the picture, then double the weights.",
        ),
        main=[build_surface_plot(boundary)],
        side=[
            build_boundary_plot(boundary, settings.view, is_tracing=False),
            make_formula(
                t"The steepest slope is ‖w‖ / 4 = {format_operand(boundary.norm)} / 4 = <b>"
                t"{max_slope}</b>"
            ),
            build_examples(_list_rescalings(boundary)),
        ],
        layout="even",
    )


def build_bias_view(settings: Settings) -> View:
    boundary = _get_boundary(settings)
    n = boundary.feature_count
    names = zip(format_weight_names(n), [*format_feature_symbols(n), "1"], strict=True)
    rows = [
        make_table_row(
            [f"{weight} × {feature}", *(format_significant(value, 10) for value in (w, x, w * x))]
        )
        for (weight, feature), w, x in zip(
            names, boundary.values, [*boundary.point[:n], 1], strict=True
        )
    ]
    total = make_table_row(["z", "", "", format_significant(boundary.z, 5)])
    return _make_view(
        settings,
        boundary,
        build_lesson(
            "Give every example one more feature, always 1. "
            "The bias is then just that feature's weight.",
            "Set b to 0: the boundary must pass through the origin.",
        ),
        main=[build_boundary_plot(boundary, settings.view, is_tracing=True)],
        side=[
            make_text(
                make_table(["", "weight", "feature", "product"], rows, total), "large", part="table"
            ),
            build_derivation(settings.view, "Folding the bias in", *BIAS_DERIVATION),
        ],
    )


def build_contest_view(settings: Settings) -> View:
    boundary = _get_boundary(settings)
    manual, best = boundary.model, get_optimal_model(boundary.split, RAW_LINEAR_MODEL)

    def make_row(name: str, model: Model, color: str) -> Content:
        bar = make_bar(model.cost / max(1, manual.cost), f"var(--{color})")
        return make_table_row(
            [name, t"<b>{format_number(model.cost, 4, 0)}</b>", bar, f"{model.accuracy:.1%}"],
            t'data-part="{"yours" if model is manual else "optimum"}"',
        )

    rows = (
        make_row("You", manual, "accent"),
        make_row(get_best_cost_name(best.status).capitalize(), best, "muted"),
    )
    # Only a scene's stage shows it; on the page itself it would end the contest.
    best_line = make_outline(make_model_spec(best.features, best.W), PINNED_RUN_COLORS["B"], 4)
    yours, lowest, gap = format_numbers([manual.cost, best.cost, manual.cost - best.cost], 4, 0)
    button = make_button(
        "Descend from my line", make_change(active_tab="descend", step=0), "primary"
    )
    return _make_view(
        settings,
        boundary,
        build_lesson(
            "The loss is low when the model is right and sure, and high when it is wrong and sure.",
            "Get within 0.01 of the lowest loss. Length matters as well as direction.",
        ),
        main=[
            build_boundary_plot(
                boundary,
                settings.view,
                False,
                [tag_part("optimum", best_line)] * bool(settings.view.scene),
            )
        ],
        side=[
            make_text(make_table(["", "loss", "", "accuracy"], rows), "large"),
            make_formula(t"{yours} − {lowest} = <b>{gap}</b> to go", part="optimum"),
            build_examples(_list_rescalings(boundary)),
            make_text(button, "row", part="buttons"),
        ],
        footer=build_optimum_warning(best.problem, offers_remedy=False),
    )


def build_descent_view(settings: Settings) -> View:
    boundary = _get_boundary(settings)
    split, model = boundary.split, ModelSettings(standardize=settings.model.standardize)
    problem = get_problem(split, model)
    features, W = problem.features, boundary.model.W
    start = features.input_scaler.scale_weights(W) if features.input_scaler else W
    training = TrainingSettings(initialization="typed", initial_weights=tuple(start[0].tolist()))
    playback = compute_playback(compute_run(split, model, training), settings.view.step)
    timeline, color = Timeline("step", playback.steps, settings.view.step), PINNED_RUN_COLORS["A"]
    outline, legend = (
        make_outline(make_model_spec(features, playback.W[0]), color),
        make_legend_entry("your line", color),
    )
    cost = make_live_number(playback.costs)
    return _make_view(
        settings,
        boundary,
        build_lesson("Gradient descent starts from your line, and goes downhill.", "Press Play."),
        top=make_transport("Step", timeline, 60),
        main=[
            build_data_plot(
                split,
                settings.view,
                make_model_spec(features, playback.W),
                [outline],
                legend=[legend],
            )
        ],
        side=[
            make_tiles(cost=("Cost J", cost)),
            build_loss_plot(playback),
            *build_weights_table(split, problem, features, playback.W),
        ],
        footer=build_run_warning(playback.source),
        timeline=timeline,
        cost=Frames(playback.costs),
        summary=t"Step {make_live_number(playback.steps, 0, 0)}, cost J = {cost}",
    )


def _slide_boundary(settings: Settings, x: float, y: float) -> SettingsPatch:
    boundary = _get_boundary(settings)
    return {
        "boundary_weights": boundary.get_values_through(np.array([x, y]), boundary.w),
        "pivot": (x, y),
    }


def _turn_boundary(settings: Settings, x: float, y: float) -> SettingsPatch:
    boundary = _get_boundary(settings)
    values = boundary.get_values_toward(np.array([x, y]))
    return {"boundary_weights": values, "pivot": tuple(boundary.arrow_base.tolist())}


def trace_point(settings: Settings, x: float, y: float) -> SettingsPatch:
    return {"probe": round_point(load_plane_split(settings).dataset, x, y)}


def _resolve_defaults(settings: Settings) -> SettingsPatch:
    boundary = _get_boundary(settings)
    return {"boundary_weights": boundary.values, "probe": tuple(boundary.point.tolist())}


TABS: Tabs = {
    "score": ("Score and boundary", build_score_view),
    "surface": ("In 3D", build_surface_view),
    "bias": ("The bias", build_bias_view),
    "beat": ("Beat the optimizer", build_contest_view),
    "descend": ("Descend", build_descent_view),
}
PAGE = Page(
    "boundary",
    {"source": "blobs", "row_count": 20, "seed": 3},
    title="Boundary",
    build=make_tabbed_builder(TABS),
    tabs=TABS,
    gestures={
        "slide": follow_pointer(_slide_boundary),
        "turn": follow_pointer(_turn_boundary),
        "trace": follow_pointer(trace_point),
    },
    resolve=_resolve_defaults,
)
