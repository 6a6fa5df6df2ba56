"""The student's own model or run, drawn over the descent page."""

from dataclasses import replace

import msgspec
import numpy as np

from core.arrays import FloatArray
from core.descent import MAX_WEIGHT, Run
from core.status import Status
from logit_lab.analysis.comparison import (
    Comparison,
    evaluate_classifier,
    find_first_difference,
    predict_grid,
)
from logit_lab.analysis.playback import Playback
from logit_lab.analysis.slices import Slice
from logit_lab.components.blocks import OptionalBlock, make_button, make_change, make_text
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.figures.data_plot import make_outline
from logit_lab.figures.landscape import format_element_names
from logit_lab.figures.layers import make_label, make_line, make_vertical_line
from logit_lab.figures.loss_plot import get_best_cost_name
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import make_legend_entry
from logit_lab.protocol.blocks import Block, Plot
from logit_lab.protocol.layers import ImageLayer, Layer
from logit_lab.views.page import View
from logit_lab.views.run_status import build_status_line

YOUR_COLOR = "#d63a9a"
GRID_SIDE = 121


def add_comparison(
    view: View, playback: Playback, comparison: Comparison | None, plane: Slice
) -> View:
    run = playback.source.run
    if comparison is None or comparison.dataset is not playback.source.split.dataset:
        return view
    if comparison.predict:
        layers, status = _describe_classifier(comparison, run, plane)
    elif (history := comparison.get_history(run.problem)) is not None:
        layers, status = _describe_history(history, playback, plane)
    else:
        return replace(
            view,
            footer=make_text(
                "Your weights are for another model, so they are not drawn.", "status"
            ),
        )

    def extend_plot(block: OptionalBlock) -> OptionalBlock:
        if not isinstance(block, Plot) or block.id not in layers:
            return block
        legend = [make_legend_entry("yours", YOUR_COLOR)] * (block.id == "data")
        figure = block.figure | {"data": [*block.figure["data"], *legend]}
        return msgspec.structs.replace(
            block, layers=[*block.layers, *layers[block.id]], figure=figure
        )

    return replace(
        view,
        main=list(map(extend_plot, view.main)),
        side=list(map(extend_plot, view.side)),
        footer=status,
    )


def _describe_history(
    history: FloatArray, playback: Playback, plane: Slice
) -> tuple[dict[str, list[Layer]], Block]:
    """Return layers by the id of their plot, and a status line."""
    run, steps = playback.source.run, playback.steps
    W = np.nan_to_num(history[np.minimum(steps, len(history) - 1)]).clip(-MAX_WEIGHT, MAX_WEIGHT)
    costs, optimum = run.problem.objective.cost(W), run.problem.optimum
    layers: dict[str, list[Layer]] = {
        "data": [
            make_outline(make_model_spec(run.problem.features, W, plane=plane), YOUR_COLOR, 3)
        ],
        "loss": [
            make_line(steps, costs, YOUR_COLOR, 2.5, is_dashed=True, is_trail=len(history) > 1)
        ],
    }
    if len(history) == 1:
        text = f"The {get_best_cost_name(optimum.status)} is {format_number(optimum.cost)}."
        return layers, build_status_line(
            optimum.status, f"Your weights cost {format_number(costs[0])}.", text
        )
    if (step := find_first_difference(history, run)) is None:
        text = f"It is the same for all {min(len(history) - 1, run.steps):,} steps."
        return layers, build_status_line(Status.CONVERGED, "Your run is right.", text)
    layers["loss"] += [
        make_vertical_line(step, YOUR_COLOR),
        make_label(step, 0, "they part", YOUR_COLOR),
    ]
    button = make_button("Go there", make_change(step=step), "plain")
    return layers, build_status_line(
        Status.DIVERGED,
        f"The runs part at step {step:,}.",
        t"{describe_difference(history, run, step)} {button}",
    )


def describe_difference(history: FloatArray, run: Run, step: int) -> str:
    actual, expected = history[step].ravel(), run.history[step].ravel()
    index = int(np.nan_to_num(np.abs(actual - expected), nan=np.inf).argmax())
    name = format_element_names(history.shape[1:])[index]
    return (
        f"Your {name} is {format_significant(actual[index], 7)}, where α = "
        f"{format_significant(run.learning_rate, 6)} gives "
        f"{format_significant(expected[index], 7)}."
    )


def _describe_classifier(
    comparison: Comparison, run: Run, plane: Slice
) -> tuple[dict[str, list[Layer]], Block]:
    data, predict = plane.plotted.dataset, comparison.predict
    assert predict
    limits, P = data.get_axis_limits(), predict_grid(comparison, plane, GRID_SIDE)
    layers: list[Layer] = []
    if len(data.features) == 1:
        x = np.linspace(limits[0], limits[1], GRID_SIDE)
        layers += [make_line(x, p, YOUR_COLOR, 3) for p in P[:GRID_SIDE].T[P.shape[1] == 2 :]]
    else:
        for k in range(P.shape[1] == 2, P.shape[1]):
            margins = P[:, k] - np.delete(P, k, axis=1).max(axis=1)
            layers.append(
                ImageLayer(
                    margins,
                    GRID_SIDE,
                    limits,
                    opacity=0,
                    levels=np.zeros(1),
                    contour_color=YOUR_COLOR,
                    contour_width=3,
                )
            )
    loss, accuracy = evaluate_classifier(comparison)
    headline = f"Your model has a loss of {format_number(loss)}, and gets {accuracy:.1%} right."
    text = f"Logistic regression's lowest cost is {format_number(run.problem.optimum.cost)}."
    return {"data": layers}, build_status_line(run.problem.optimum.status, headline, text)
