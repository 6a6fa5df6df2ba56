"""The cost against the step, with a cursor at the player's frame."""

import math
from collections.abc import Sequence

import numpy as np

from core import Run, Status
from core.arrays import Vector
from logit_lab.analysis.playback import Playback, compute_cost_parts, compute_norms
from logit_lab.analysis.training import TrainingRun
from logit_lab.components.numbers import format_number
from logit_lab.components.palette import PENALTY_COLOR, PINNED_RUN_COLORS, TEST_COLOR
from logit_lab.components.parts import tag_part
from logit_lab.figures.layers import make_horizontal_line, make_label, make_line, make_markers
from logit_lab.figures.plots import (
    make_axis,
    make_figure,
    make_legend_entry,
    make_plot,
    make_power_ticks,
    make_seek_gestures,
)
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.layers import Layer

MIN_PLOTTED_GAP = 1e-10  # the optimum itself is known to about a tenth of this


def get_best_cost_name(status: Status) -> str:
    return {Status.SEPARABLE: "infimum", Status.CONVERGED: "optimum"}.get(status, "best found")


def build_loss_plot(
    playback: Playback, pinned: Sequence[TrainingRun] = (), show_log_gap: bool = False
) -> Plot:
    run, steps = playback.source.run, playback.steps
    optimum, last_step = run.problem.optimum, max(run.steps, 1)

    def get_heights(run: Run, costs: Vector) -> Vector:
        gaps = costs - run.problem.optimum.cost
        return np.log10(gaps.clip(min=MIN_PLOTTED_GAP)) if show_log_gap else costs

    heights = get_heights(run, playback.costs)
    pinned_heights = [
        np.interp(steps, p.run.frames, get_heights(p.run, p.run.costs)) for p in pinned
    ]
    layers: list[Layer] = []
    legend = []
    if show_log_gap:
        bottom = math.floor(min(each.min() for each in [heights, *pinned_heights])) - 0.3
        top = math.ceil(min(heights.max(), heights[0] + 4)) + 0.3
        y_axis = make_axis(
            f"J − {get_best_cost_name(optimum.status)}", bottom, top, make_power_ticks(bottom, top)
        )
    else:
        # Power-of-two multiples of the starting cost, so that the axis seldom moves during a drag.
        start = max(heights[0], 1e-3)
        top = 1.1 * start * min(8, 2 ** math.ceil(math.log2(max(heights.max() / start, 1))))
        bottom = min(-0.03 * top, optimum.cost - 0.12 * top)  # leaves space for the label
        y_axis = make_axis("cost J", bottom, top)
        text = f"{get_best_cost_name(optimum.status)} {optimum.cost:.4f}"
        label = make_label(last_step, optimum.cost, text, "muted", "right", (0, 17))
        layers += [
            tag_part("optimum", make_horizontal_line(optimum.cost)),
            tag_part("optimum", label),
        ]
        for name, color, values in _list_cost_parts(playback):
            layers.append(make_line(steps, values, color, 1.8, is_trail=True))
            legend.append(make_legend_entry(name, color))
    for (name, color), values in zip(PINNED_RUN_COLORS.items(), pinned_heights, strict=False):
        x, y = Frames(steps), Frames(values.clip(max=top - 0.07 * (top - bottom)))  # stays in view
        trail = make_line(steps, values, color, 2, is_trail=True)
        layers += [
            trail,
            make_markers(x, y, color, 4),
            make_label(x, y, name, color, "center", (0, 20)),
        ]
    return make_plot(
        "loss",
        f"The cost J against the step, drawn as the run plays, from {format_number(run.costs[0])}.",
        make_figure(make_axis("step", -0.03 * last_step, 1.03 * last_step), y_axis, legend),
        *layers,
        make_line(steps, heights, "accent", 3, is_trail=True),
        make_markers(Frames(steps), Frames(heights.clip(max=top))),
        gestures=make_seek_gestures(steps),
    )


def build_norm_plot(playback: Playback, has_axes: bool) -> Plot:
    """‖w‖ against the step, for the weights as the optimizer sees them."""
    steps, norms = playback.steps, compute_norms(playback.W)
    last_step, top = (
        max(int(steps[-1]), 1),
        1.15 * 2 ** math.ceil(math.log2(max(norms.max(), 1e-3))),
    )
    name = "‖w‖, standardized" if playback.source.run.problem.features.input_scaler else "‖w‖"
    ranges = (-0.03 * last_step, 1.03 * last_step), (-0.12 * top, top)
    x, y = (
        make_axis(title, *limits, visible=has_axes)
        for title, limits in zip(("step", name), ranges, strict=True)
    )
    figure = make_figure(x, y)
    if not has_axes:
        figure["layout"]["margin"] = {"l": 54, "r": 12, "t": 0, "b": 0}  # as under the cost's plot
    plot = make_plot(
        "norm" if has_axes else "sparkline",
        "The length of the weights against the step.",
        figure,
        make_horizontal_line(0, "line", is_dashed=False),
        make_line(steps, norms, PENALTY_COLOR, 2.5, is_trail=True),
        make_markers(Frames(steps), Frames(norms), PENALTY_COLOR, 4),
        None if has_axes else make_label(0, top, name, "muted", offset=(0, 14)),
        gestures=make_seek_gestures(steps),
        is_thumbnail=not has_axes,
    )
    return tag_part("norm-plot", plot)


def _list_cost_parts(playback: Playback) -> list[tuple[str, str, Vector]]:
    parts = []
    if playback.source.model.lam:
        losses, penalties = compute_cost_parts(playback)
        parts += [("data loss", "ink", losses), ("penalty", PENALTY_COLOR, penalties)]
    if playback.test_losses is not None:
        parts.append(("test loss", TEST_COLOR, playback.test_losses))
    return parts
