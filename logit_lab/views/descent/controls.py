"""The controls of a run: its learning rate, its optimizer, and the runs pinned beside it."""

import math
from dataclasses import replace

from core.optimizers import OPTIMIZERS
from logit_lab.analysis.sweep import make_log_stops
from logit_lab.analysis.training import TrainingRun, compute_automatic_rate
from logit_lab.components.blocks import (
    make_box,
    make_button,
    make_change,
    make_collapsible,
    make_text,
)
from logit_lab.components.controls import make_select, make_slider, make_text_input, make_toggle
from logit_lab.components.numbers import format_for_input, format_significant
from logit_lab.components.palette import PINNED_RUN_COLORS
from logit_lab.formatting import format_list
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import MAX_PINNED_RUNS, PinnedRun, TrainingSettings, ViewSettings
from logit_lab.views.run_status import STATUS_WORDS


def build_rate_slider(source: TrainingRun, is_automatic: bool) -> Block:
    safe_rate = compute_automatic_rate(
        source.split, replace(source.model, lam=0.0, l1_ratio=0.0), TrainingSettings()
    )
    stops = make_log_stops(min(-4, math.floor(math.log10(safe_rate)) - 1), 2)
    reset = make_button(
        "reset", make_change(learning_rate=None), "plain", name="reset to a rate that converges"
    )
    caption = t"Learning rate α {t'<small>auto</small>' if is_automatic else reset}"
    return make_slider("learning_rate", source.run.learning_rate, stops, caption=caption)


def build_optimizer_settings(source: TrainingRun) -> Block:
    training, optimizer = source.training, OPTIMIZERS[source.training.optimizer]
    order = "w, then b" if len(source.run.problem.Y) == 1 else "w, then b, for each class"
    weights = ", ".join(map(format_for_input, training.initial_weights))
    return make_collapsible(
        "Optimizer",
        make_select(
            "optimizer", training.optimizer, {name: each.title for name, each in OPTIMIZERS.items()}
        ),
        make_slider("batch_size", training.batch_size, [2**i for i in range(9)])
        if optimizer.uses_batches and not optimizer.fixed_batch_size
        else None,
        make_select(
            "initialization",
            training.initialization,
            {"zero": "Zero", "random": "Random", "typed": "Typed"},
        ),
        make_box(
            "wide",
            make_text_input("initial_weights", weights, hint=order),
            make_text(order, "quiet"),
        )
        if training.initialization == "typed"
        else None,
    )


def build_overlay_settings(
    source: TrainingRun, pinned: list[TrainingRun], view: ViewSettings
) -> Block:
    pins, pin = view.pinned_runs, PinnedRun(source.model, replace(source.training, step_count=None))
    can_pin = len(pins) < MAX_PINNED_RUNS and pin not in pins
    rows = [make_button("Pin this run", make_change(pinned_runs=(*pins, pin)), is_enabled=can_pin)]
    labels = describe_pinned_runs(source, pinned)
    for index, ((name, color), label) in enumerate(
        zip(PINNED_RUN_COLORS.items(), labels, strict=False)
    ):
        unpin = make_button(
            "✕",
            make_change(pinned_runs=pins[:index] + pins[index + 1 :]),
            "plain",
            name=f"Unpin {name}",
        )
        rows.append(
            t'<p><b style="border-bottom: 3px solid {color}">{name}</b> {label} {unpin}</p>'
        )
    return make_collapsible(
        "Overlays and pinned runs",
        make_toggle(
            "show_gradient_contributions",
            view.show_gradient_contributions,
            "p − y at each point, and on the landscape its part of the gradient",
        ),
        make_toggle("show_log_gap", view.show_log_gap, "J minus the optimum, on a log scale"),
        make_text(rows, "stack"),
    )


def describe_pinned_runs(current: TrainingRun, pinned: list[TrainingRun]) -> list[str]:
    """Return each pinned run's learning rate, what else sets it apart, and its status."""
    current_facts, labels = _list_facts(current), []
    for each in pinned:
        differences = [fact for fact in _list_facts(each) if fact not in current_facts]
        rate = f"α = {format_significant(each.run.learning_rate, 6)}"
        labels.append(f"{', '.join([*differences, rate])} ({STATUS_WORDS[each.run.status]})")
    return labels


def _list_facts(source: TrainingRun) -> list[str]:
    training, model, optimizer = (
        source.training,
        source.model,
        OPTIMIZERS[source.training.optimizer],
    )
    batch = (
        f" of {source.run.batch_size}"
        if optimizer.uses_batches and not optimizer.fixed_batch_size
        else ""
    )
    start = f"{training.initialization} start"
    if training.initialization == "typed":
        weights = source.run.history[0].ravel().tolist()
        start = f"from ({format_list((format_significant(w, 6) for w in weights), 9)})"
    return [
        optimizer.title + batch,
        f"λ = {format_significant(model.lam, 6)}",
        f"L1 ratio {model.l1_ratio:g}" if model.l1_ratio else "L2",
        ", ".join(
            [
                f"degree {model.degree}",
                *source.run.problem.features.terms.format_input_names()[
                    len(source.split.dataset.features) :
                ],
            ]
        ),
        "standardized" if model.standardize else "unscaled",
        start,
    ]
