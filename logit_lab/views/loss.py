"""What one mistake costs, where that cost comes from, and why it is not squared error."""

import math
from collections.abc import Callable

import numpy as np

from core.objective import Objective
from core.scores import cross_entropy
from core.squared_objective import SquaredError
from logit_lab.analysis.loss_race import (
    RACE_LEARNING_RATE,
    RACE_STEP_COUNT,
    build_loss_surface,
    trace_descent,
)
from logit_lab.analysis.playback import compute_playback
from logit_lab.analysis.slices import load_plane_split
from logit_lab.analysis.splits import make_one_vs_rest
from logit_lab.analysis.training import compute_converging_run
from logit_lab.components.blocks import (
    make_button,
    make_change,
    make_formula,
    make_table,
    make_table_row,
    make_text,
    make_transport,
)
from logit_lab.components.controls import (
    make_even_stops,
    make_item_sliders,
    make_radios,
    make_slider,
)
from logit_lab.components.markup import Content
from logit_lab.components.numbers import (
    format_number,
    format_numbers,
    format_operand,
    make_live_number,
)
from logit_lab.figures.data_plot import build_data_plot
from logit_lab.figures.loss_shapes import (
    build_one_example_plot,
    build_race_plot,
    build_stem_plot,
    compute_three_losses,
)
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.formatting import format_weight_total
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.settings.schema import ModelSettings, Settings
from logit_lab.views.page import Page, Tabs, View, follow_pointer, make_tabbed_builder
from logit_lab.views.prose import build_examples, build_lesson
from logit_lab.views.run_status import build_run_warning
from logit_lab.views.shared_controls import (
    build_data_section,
    build_data_settings,
    build_focus_picker,
)
from logit_lab.views.sigmoid import set_probability
from logit_lab.views.students import (
    build_chain_rule_view,
    build_students_view,
    drag_weight,
    shift_curve,
    tilt_curve,
)

MAX_STEMS = 100
LECTURE_EXAMPLES = ((1, 0.9), (1, 0.2), (0, 0.1), (0, 0.8))


def build_example_view(settings: Settings) -> View:
    p, y = settings.view.probability, settings.view.true_label
    losses = {name: format_number(loss, 3) for name, loss in compute_three_losses(y, p).items()}
    count, names = settings.view.loss_count, list(losses)
    label = f"Add {names[count]}" if count < len(names) else "Cross-entropy alone"
    more = make_button(label, make_change(loss_count=count % len(names) + 1), shortcut="n")
    label_probability = format_operand(p, 10) if y else f"(1 − {format_operand(p, 10)})"
    return View(
        controls=[
            build_lesson(
                "Cross-entropy is −log of the probability given to the true label. It has a slope "
                "everywhere, and a confident mistake costs without limit.",
                "Drag p toward the wrong end. Which loss still cares?",
            ),
            make_radios("true_label", y, {0: "y = 0", 1: "y = 1"}),
            make_slider("probability", p, make_even_stops(0.01, 0.99, 0.01)),
        ],
        main=[build_one_example_plot(y, p, count)],
        side=[
            make_formula(
                "loss = −y·log p − (1 − y)·log(1 − p)",
                t"= −log {label_probability} = <b>{losses['cross-entropy']}</b>",
            ),
            make_text(
                make_table(["", "loss"], map(make_table_row, list(losses.items())[:count])),
                "large",
                part="table",
            ),
            make_text(more, "row", part="buttons"),
            build_examples(
                {
                    f"y = {y}, p = {p}": {"true_label": y, "probability": p}
                    for y, p in LECTURE_EXAMPLES
                }
            ),
        ],
    )


def build_likelihood_view(settings: Settings) -> View:
    all_classes = load_plane_split(settings)
    split = make_one_vs_rest(all_classes, settings.view.focus_class)
    source = compute_converging_run(split, ModelSettings(standardize=settings.model.standardize))
    playback, problem = compute_playback(source, settings.view.step), source.run.problem
    m, sample = problem.objective.total_weight, problem.objective.select_examples(slice(MAX_STEMS))
    losses, y = cross_entropy(playback.W @ sample.X, sample.Y), sample.Y[0]
    x_title = "example" if len(problem.y) <= MAX_STEMS else f"the first {MAX_STEMS} examples"
    # The product is kept as a logarithm, since it soon falls below the smallest float.
    log10 = -m * playback.costs / math.log(10)
    likelihood = (
        t"{make_live_number(10 ** (log10 % 1), 2, 0)} × 10<sup>"
        t"{make_live_number(np.floor(log10), 0, 0)}</sup>"
    )
    mean_loss, log_likelihood = (
        make_live_number(playback.costs, 3 + len(str(round(m)))),
        make_live_number(-m * playback.costs, 2),
    )
    timeline = Timeline("step", playback.steps, settings.view.step)
    return View(
        top=make_transport("Step", timeline, 60),
        controls=[
            build_lesson(
                "Each label is a coin toss with its own p. The likelihood is the chance of all "
                "these tosses together, and training raises it toward its maximum.",
                "Press Play. The product rises exactly as the mean loss falls.",
            ),
            *build_data_section(settings.data),
            build_focus_picker(all_classes, settings.view),
            build_data_settings(settings.data, has_test_rows=False),
        ],
        main=[
            build_data_plot(split, settings.view, make_model_spec(problem.features, playback.W)),
            make_formula(
                t"likelihood = <b>{likelihood}</b>; &ensp;mean loss = <b>"
                t"{make_live_number(playback.costs)}</b>",
                t"log-likelihood = −{format_weight_total(m)} × {mean_loss} = {log_likelihood}",
            ),
        ],
        side=[
            build_stem_plot("likelihoods", (x_title, "p(its label)"), y, np.exp(-losses)),
            build_stem_plot("losses", (x_title, "loss"), y, losses),
        ],
        footer=build_run_warning(source),
        layout="even",
        timeline=timeline,
        cost=Frames(playback.costs),
    )


def _build_race(
    title: str,
    objective_class: Callable[..., Objective],
    gradient: Content,
    start: tuple[float, ...],
) -> list[Block]:
    J, grid = build_loss_surface(objective_class)
    path = trace_descent(J, start)
    before, after = format_numbers(J.cost(path[[0, -1], None]), 3)
    return [
        make_text(t"<h2>{title}</h2>"),
        build_race_plot(title, grid, path),
        make_formula(
            t"‖mean of {gradient}‖ = <b>{format_number(np.linalg.norm(J.gradient(path[:1])))}</b>",
            f"After {RACE_STEP_COUNT} steps: {before} → {after}, "
            f"with {J.accuracy(path[-1:]):.0%} right",
            part="paths",
        ),
    ]


def build_comparison_view(settings: Settings) -> View:
    start = settings.view.race_start
    return View(
        controls=[
            build_lesson(
                "Cross-entropy is one bowl. Squared error through a sigmoid has plateaus wherever "
                "the model is sure, even when it is sure and wrong.",
                f"Drag the start. Both descend at α = {RACE_LEARNING_RATE}, "
                "on the same eight students.",
            ),
            *make_item_sliders(
                "race_start", ("Starting w", "Starting b"), start, make_even_stops(-5, 5, 0.1)
            ),
        ],
        main=_build_race("Cross-entropy", Objective, "(p − y)·x", start),
        side=_build_race("Squared error", SquaredError, t"2(p − y)·<b>p(1 − p)</b>·x", start),
        layout="even",
    )


TABS: Tabs = {
    "students": ("Eight students", build_students_view),
    "one": ("One example", build_example_view),
    "likelihood": ("Likelihood in training", build_likelihood_view),
    "chain": ("The gradient", build_chain_rule_view),
    "why": ("Why cross-entropy?", build_comparison_view),
}
PAGE = Page(
    "loss",
    {"source": "blobs", "row_count": 30},
    {"weight_bias_input": (0.2, -1.0, 3.0)},
    title="Loss",
    build=make_tabbed_builder(TABS),
    tabs=TABS,
    gestures={
        "shift": follow_pointer(shift_curve),
        "tilt": follow_pointer(tilt_curve),
        "weight": follow_pointer(drag_weight),
        "p": follow_pointer(lambda _, x, y: set_probability(x, 2)),
        "start": follow_pointer(
            lambda _, x, y: {"race_start": (round(x, 1) + 0.0, round(y, 1) + 0.0)}
        ),
    },
)
