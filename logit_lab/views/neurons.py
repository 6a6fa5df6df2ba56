"""Chosen terms, the model as a neuron, and the step from one neuron to three."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.derived_terms import DERIVED_TERMS
from logit_lab.analysis.hidden_units import get_hidden_units, load_two_class_plane
from logit_lab.analysis.playback import Playback, compute_playback
from logit_lab.analysis.problems import get_optimal_model
from logit_lab.analysis.slices import get_selected_row, load_plane_split
from logit_lab.analysis.splits import Split, select_plotted_rows
from logit_lab.analysis.training import compute_run
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_button,
    make_change,
    make_collapsible,
    make_formula,
    make_text,
    make_tiles,
    make_transport,
)
from logit_lab.components.numbers import (
    format_addend,
    format_number,
    format_significant,
    make_live_number,
    make_live_percent,
)
from logit_lab.datasets.editing import find_nearest_row, round_point
from logit_lab.figures.data_plot import build_data_plot, make_highlight
from logit_lab.figures.lifted_plots import (
    UNIT_COLORS,
    build_lifted_plot,
    build_output_space_plot,
    build_units_plot,
)
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.neuron_diagrams import (
    build_neuron_diagram,
    build_terms_diagram,
    list_term_rows,
)
from logit_lab.formatting import format_subscript, truncate_text
from logit_lab.limits import MAX_VALUE
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block, GestureSpec
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import Gesture
from logit_lab.settings.schema import ModelSettings, Settings, SettingsPatch, ViewSettings
from logit_lab.views.page import Page, Tabs, View, follow_pointer, make_tabbed_builder
from logit_lab.views.prose import build_lesson
from logit_lab.views.run_status import build_timed_status
from logit_lab.views.shared_controls import (
    build_data_section,
    build_focus_picker,
    build_model_controls,
)

LIFTED_MODEL = ModelSettings(standardize=True, lam=0.01, terms=("radiussq",))


def _make_training_view(
    playback: Playback,
    view: ViewSettings,
    controls: list[OptionalBlock],
    main: list[OptionalBlock],
    side: list[OptionalBlock],
    layout: str = "halves",
) -> View:
    timeline, cost = Timeline("step", playback.steps, view.step), make_live_number(playback.costs)
    tiles = make_tiles(
        cost=("Cost J", cost), accuracy=("Accuracy", make_live_percent(playback.accuracies))
    )
    return View(
        top=make_transport("Step", timeline, 60 if len(playback.steps) > 100 else 15),
        controls=controls,
        main=main,
        side=[tiles, *side],
        layout=layout,
        timeline=timeline,
        cost=Frames(playback.costs),
        summary=t"Step {make_live_number(playback.steps, 0, 0)}, cost J = {cost}",
    )


def _get_playback(settings: Settings) -> Playback:
    run = compute_run(load_plane_split(settings), settings.model, settings.training)
    return compute_playback(run, settings.view.step)


def _toggle_term(model: ModelSettings, key: str) -> tuple[str, ...]:
    return tuple(each for each in DERIVED_TERMS if (each in model.terms) != (each == key))


def _build_term_checkboxes(split: Split, model: ModelSettings) -> Block:
    rows = [
        t'<label><input type="checkbox" aria-label="{name}" '
        t"{format_operation_attribute(make_change(terms=_toggle_term(model, key)))}"
        t"{key in model.terms and t' checked'}> {name}</label>"
        for key, name in list_term_rows(split.dataset)
        if key
    ]
    return make_collapsible("Terms as a list", make_text(rows, "stack columns", "terms"))


def build_terms_view(settings: Settings) -> View:
    playback = _get_playback(settings)
    split, features = playback.source.split, playback.source.run.problem.features
    lesson = build_lesson(
        "The boundary is straight in the terms, so a curved term can bend it. "
        "A line is as thick as its weight.",
        "Click a thumbnail to switch its term, and press Play.",
    )
    view = _make_training_view(
        playback,
        settings.view,
        [
            lesson,
            *build_model_controls(settings.data, settings.model),
            _build_term_checkboxes(split, settings.model),
        ],
        [build_terms_diagram(split, features.terms, playback.W)],
        [build_data_plot(split, settings.view, make_model_spec(features, playback.W))],
    )
    return replace(view, footer=build_timed_status(playback))


def _toggle_at_pointer(settings: Settings, gesture: Gesture) -> SettingsPatch:
    (x, y), rows = gesture.path[0], list_term_rows(load_plane_split(settings).dataset)
    key = rows[int(-y)][0] if gesture.is_first and x < 4 and 0 <= -y < len(rows) else None
    return {"terms": _toggle_term(settings.model, key)} if key else {}


def build_neuron_view(settings: Settings) -> View:
    playback, view = _get_playback(settings), settings.view
    split, features = playback.source.split, playback.source.run.problem.features
    row = get_selected_row(split.dataset, view) or 0
    lesson = build_lesson(
        "Logistic regression is one neuron. An example flows forward to p, "
        "and its error p − y flows back to each weight.",
        "Click a point, and step through the training.",
    )
    label = split.dataset.classes[split.dataset.y[row]]
    caption = f"Row {row + 1:,} is {truncate_text(label, 24)}." + " Its x are standardized." * bool(
        features.input_scaler
    )
    plot = build_data_plot(
        split,
        view,
        make_model_spec(features, playback.W),
        above=[make_highlight(split, np.array([row]), "accent")],
        gestures=[GestureSpec("pick")],
        has_probe=False,
    )
    return _make_training_view(
        playback,
        view,
        [
            lesson,
            build_focus_picker(split, view, "The weights of"),
            *build_model_controls(settings.data, settings.model),
        ],
        [
            build_neuron_diagram(
                split, features, playback.W, row, split.get_focus_class(view.focus_class)
            )
        ],
        [plot, make_text(caption, "quiet")],
        "",
    )


def _pick_nearest_row(settings: Settings, x: float, y: float) -> SettingsPatch:
    split = load_plane_split(settings)
    index = find_nearest_row(select_plotted_rows(split), np.array([x, y]))
    return {} if index is None else {"selected_row": int(split.plotted_row_indices[index])}


def _explain_missing_features(settings: Settings) -> View | None:
    split = load_plane_split(settings)
    if len(split.dataset.features) == 2 and not split.dataset.categories:
        return None
    button = make_button("Show the corners", make_change(source="corners"), "primary")
    return View(
        controls=build_data_section(settings.data),
        main=[build_data_plot(split, settings.view, None)],
        side=[make_text(t"<p>This picture needs two numeric features.</p>{button}", "stack")],
    )


def build_lift_view(settings: Settings) -> View:
    if message := _explain_missing_features(settings):
        return message
    split = load_two_class_plane(settings)
    model = get_optimal_model(split, LIFTED_MODEL)
    w1, w2, w3, b = model.features.report_weights(model.W)[0].tolist()
    addends = " ".join(
        f"{'−' if w < 0 else '+'} {format_significant(abs(w))}·{name}"
        for w, name in ((w1, "x₁"), (w2, "x₂"), (w3, "(x₁² + x₂²)"))
    )
    lesson = build_lesson(
        "Give each point a height, x₁² + x₂². A plane in that space is a circle in this one.",
        "Choose the circles, and turn the picture.",
    )
    return View(
        controls=[
            lesson,
            *build_data_section(settings.data),
            build_focus_picker(load_plane_split(settings), settings.view),
        ],
        main=[build_lifted_plot(split, model)],
        side=[
            build_data_plot(split, settings.view, make_model_spec(model.features, model.W)),
            make_formula(
                f"The plane: {format_significant(b)} {addends} = 0",
                f"It gets {model.accuracy:.1%} right.",
                part="plane",
            ),
        ],
        layout="halves",
        cost=model.cost,
    )


def build_network_view(settings: Settings) -> View:
    if message := _explain_missing_features(settings):
        return message
    units = get_hidden_units(settings)
    playback = compute_playback(units.train_output(), settings.view.step)
    lesson = build_lesson(
        "Each line is a logistic unit. Their outputs, h₁ and h₂, are new features, "
        "and a third unit is trained on them.",
        "Drag the handles until a straight line can split the right-hand plot. Then press Play.",
    )
    formulas = [
        t'<b style="border-bottom: 3px solid {color}">h{format_subscript(index + 1)}</b> = '
        t"σ({format_number(w1, 2, 3)}·x₁ {format_addend(w2, 2)}·x₂ {format_addend(b, 2)})"
        for index, (color, (w1, w2, b)) in enumerate(
            zip(UNIT_COLORS, units.W.tolist(), strict=True)
        )
    ]
    return _make_training_view(
        playback,
        settings.view,
        [
            lesson,
            *build_data_section(settings.data),
            build_focus_picker(load_plane_split(settings), settings.view),
        ],
        [build_units_plot(units, settings.view, playback)],
        [build_output_space_plot(units, playback), make_formula(*formulas)],
    )


def _move_handle(index: int, settings: Settings, x: float, y: float) -> SettingsPatch:
    units = get_hidden_units(settings)
    handles = units.handles.copy()
    handles[index] = round_point(units.split.dataset, x, y)
    return {
        "unit_lines": tuple(
            float(f"{value:.10g}") for value in handles.clip(-MAX_VALUE, MAX_VALUE).flat
        )
    }


TABS: Tabs = {
    "terms": ("Choose terms", build_terms_view),
    "lift": ("Lift to 3D", build_lift_view),
    "one": ("One neuron", build_neuron_view),
    "two": ("Two, then a third", build_network_view),
}
PAGE = Page(
    "neurons",
    {"source": "corners", "noise": 0.2},
    title="Neurons",
    build=make_tabbed_builder(TABS),
    tabs=TABS,
    gestures={
        "toggle": _toggle_at_pointer,
        "pick": follow_pointer(_pick_nearest_row),
        **{f"handle{index}": follow_pointer(partial(_move_handle, index)) for index in range(4)},
    },
)
