"""The descent page's layout."""

import numpy as np

from core.objective import Objective, sum_loss_gradients
from core.optimizers import OPTIMIZERS
from core.scores import compute_probabilities
from logit_lab.analysis.landscape import WeightPlane, choose_plane
from logit_lab.analysis.playback import Playback, compute_norms, compute_playback, find_batch_rows
from logit_lab.analysis.slices import Slice, get_slice
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import (
    TrainingRun,
    compute_pinned_runs,
    compute_run,
    resolve_training,
)
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_collapsible,
    make_text,
    make_tiles,
    make_transport,
)
from logit_lab.components.controls import bind_to_item, make_select, make_text_input
from logit_lab.components.numbers import make_live_number, make_live_percent
from logit_lab.components.palette import PINNED_RUN_COLORS
from logit_lab.components.parts import tag_part
from logit_lab.exports.script import export_notebook, export_script
from logit_lab.exports.tables import export_run_history
from logit_lab.figures.data_plot import (
    make_highlight,
    make_outline,
    make_point_set,
)
from logit_lab.figures.landscape import (
    build_landscape_3d_plot,
    build_landscape_plot,
    format_element_names,
)
from logit_lab.figures.layers import make_label
from logit_lab.figures.loss_plot import build_loss_plot, build_norm_plot
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import make_legend_entry
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block, GestureSpec
from logit_lab.protocol.layers import Layer, ResidualsLayer
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import Gesture
from logit_lab.settings.schema import Settings, SettingsPatch, ViewSettings
from logit_lab.views.contributions import build_contributions, pick_row
from logit_lab.views.descent.arithmetic import build_arithmetic
from logit_lab.views.descent.comparison import add_comparison
from logit_lab.views.descent.controls import (
    build_optimizer_settings,
    build_overlay_settings,
    build_rate_slider,
    describe_pinned_runs,
)
from logit_lab.views.descent.plain_code import build_plain_code
from logit_lab.views.model_picture import build_model_picture, build_slice_settings
from logit_lab.views.page import (
    ExportFormat,
    Page,
    PageContext,
    View,
    build_tab_bar,
    follow_pointer,
)
from logit_lab.views.prose import build_lesson, build_source_code
from logit_lab.views.readouts import build_collinearity_note, build_weights_table
from logit_lab.views.run_status import build_timed_status
from logit_lab.views.shared_controls import (
    build_data_section,
    build_data_settings,
    build_feature_controls,
    build_penalty_control,
)

TABS = {
    "loss": "Loss",
    "row": "One row",
    "landscape": "Landscape",
    "3d": "3D",
    "arithmetic": "Arithmetic",
    "code": "Code",
}
LAYOUTS = {
    "row": "even",
    "landscape": "even",
    "arithmetic": "worked",
    "code": "worked",
    "3d": "even",
}


def _get_run(settings: Settings) -> TrainingRun:
    return compute_run(load_split(settings.data), settings.model, settings.training)


def build_view(settings: Settings, context: PageContext) -> View:
    source, view = _get_run(settings), settings.view
    split, pinned = source.split, compute_pinned_runs(source, view.pinned_runs)
    playback = compute_playback(source, view.step)
    timeline = Timeline("step", playback.steps, view.step)
    plane, has_row_tab = get_slice(split, view), split.dataset.is_wide or view.active_tab == "row"
    tab, tab_bar = build_tab_bar(
        view, {name: title for name, title in TABS.items() if name != "row" or has_row_tab}
    )
    cost, accuracy = make_live_number(playback.costs), make_live_percent(playback.accuracies)
    tiles = {"cost": ("Cost J", cost), "accuracy": ("Accuracy", accuracy)}
    tiles["norm"] = "‖w‖", make_live_number(compute_norms(playback.W), 2, 0)
    if playback.test_losses is not None:
        tiles["test"] = "Test loss", make_live_number(playback.test_losses)
    screen = View(
        top=make_transport("Step", timeline, 60 if source.run.steps > 50 else 4),
        controls=[
            build_slice_settings(plane)
            or build_lesson(
                "Each step moves the weights downhill: w ← w − α·∂J/∂w.",
                "Press Play. Then raise α until the cost bounces.",
            ),
            *build_data_section(settings.data),
            build_rate_slider(
                source, is_automatic=not settings.training.learning_rate or "lr" in view.frozen_keys
            ),
            build_penalty_control(split, settings.model),
            *build_feature_controls(split, settings.model),
            make_text_input(
                "step_count", str(source.training.step_count), hint="The number of steps"
            ),
            build_data_settings(settings.data),
            build_optimizer_settings(source),
            build_overlay_settings(source, pinned, view),
        ],
        main=_build_main_plot(playback, pinned, view, plane),
        side=[
            tab_bar,
            make_tiles(**tiles),
            *_build_side_panel(tab, playback, pinned, view, timeline.get_frame_index()),
        ],
        footer=build_timed_status(playback),
        layout=LAYOUTS.get(tab, ""),
        timeline=timeline,
        cost=Frames(playback.costs),
        summary=(
            t"Step {make_live_number(playback.steps, 0, 0)}, cost J = {cost}, accuracy {accuracy}"
        ),
    )

    return add_comparison(screen, playback, context.workspace.comparison, plane)


def _build_main_plot(
    playback: Playback, pinned: list[TrainingRun], view: ViewSettings, plane: Slice
) -> list[OptionalBlock]:
    source = playback.source
    split, problem = plane.plotted, source.run.problem
    model = make_model_spec(problem.features, playback.W, plane=plane)
    below: list[Layer] = []
    above: list[Layer] = []
    legend = []
    if view.show_gradient_contributions:
        below.append(ResidualsLayer(make_point_set(split), model, part="residuals"))
        legend.append(make_legend_entry("↕ p − y", "paper", part="residuals"))
    if not playback.W[0].any() and not view.scene and len(split.dataset.features) == 2:
        left, right, _, top = split.dataset.get_axis_limits()
        x = Frames(np.where(playback.steps == 0, (left + right) / 2, np.nan))
        above.append(
            make_label(
                x,
                top,
                "No idea yet: every point is a coin toss. Press ▶",
                "accent",
                "center",
                (0, 26),
            )
        )
    for (name, color), each, label in zip(
        PINNED_RUN_COLORS.items(), pinned, describe_pinned_runs(source, pinned), strict=False
    ):
        below.append(
            make_outline(
                make_model_spec(
                    each.run.problem.features, each.get_weights(playback.steps), plane=plane
                ),
                color,
            )
        )
        legend.append(make_legend_entry(f"{name}: {label}", color, part="pin-labels"))
    if source.run.batch_size is not None:
        above.append(make_highlight(split, find_batch_rows(playback), "accent"))
        legend.append(make_legend_entry("next batch", "accent", "circle-open"))
    if view.selected_row is not None:
        above.append(make_highlight(split, np.array([view.selected_row]), PINNED_RUN_COLORS["A"]))
    is_picking = view.active_tab == "row"
    return build_model_picture(
        plane,
        view,
        problem.features,
        playback.W,
        below,
        above,
        model=model,
        legend=legend,
        gestures=[GestureSpec("pick")] * is_picking,
        marks_example=is_picking,
    )


def _build_side_panel(
    tab: str, playback: Playback, pinned: list[TrainingRun], view: ViewSettings, frame_index: int
) -> list[OptionalBlock]:
    if tab == "arithmetic":
        return build_arithmetic(playback, view, frame_index)
    split, run = playback.source.split, playback.source.run
    if tab == "row":
        return build_contributions(
            get_slice(split, view), view, run.problem, run.problem.features, playback.W
        )
    weights = build_weights_table(split, run.problem, run.problem.features, playback.W)
    if tab == "code":
        functions = (
            OPTIMIZERS[run.optimizer].rule,
            Objective.gradient,
            sum_loss_gradients,
            compute_probabilities,
        )
        return [
            *build_plain_code(playback, frame_index),
            make_collapsible("The library's own source", build_source_code(*functions)),
        ]
    if tab == "loss":
        return [
            build_loss_plot(playback, pinned, view.show_log_gap),
            None
            if split.dataset.is_wide
            else build_norm_plot(playback, has_axes="loss-plot" in view.hidden_parts),
            *weights,
            build_collinearity_note(split, run.problem),
        ]
    plane = choose_plane(run, view.landscape_axes)
    if tab == "3d":
        plot = build_landscape_3d_plot(playback, pinned, plane)
    else:
        plot = build_landscape_plot(playback, pinned, plane, view.show_gradient_contributions)
    hint = (
        "The path is at its true cost."
        if tab == "3d"
        else "Click to start there; the arrow is downhill."
    )
    hint += " These are the standardized weights." if run.problem.features.input_scaler else ""
    return [
        plot,
        tag_part(
            "buttons",
            make_collapsible("About this picture", *_build_slice_controls(plane, hint), *weights),
        ),
    ]


def _build_slice_controls(plane: WeightPlane, hint: str) -> list[Block]:
    if plane.anchor.size == 2:
        return [make_text(f"This is the whole landscape. {hint}", "quiet")]
    names = dict(enumerate(format_element_names(plane.anchor.shape)))
    pickers = [
        bind_to_item(
            make_select("landscape_axes", plane.indices[index], names, label), index, plane.indices
        )
        for index, label in enumerate(("Across", "Up"))
    ]
    anchor = "the optimum" if plane.is_at_optimum else "the last step"
    constraint = ", but for keeping each sum over classes at zero" if len(plane.anchor) > 1 else ""
    text = (
        f"A slice, with the other weights as at {anchor}{constraint}. "
        f"The path is only a shadow on it: J above is the true cost. {hint}"
    )
    return [make_box("pair", *pickers), make_text(text, "quiet")]


def _start_at_pointer(settings: Settings, gesture: Gesture) -> SettingsPatch:
    if gesture.is_live:
        return {}
    plane = choose_plane(_get_run(settings).run, settings.view.landscape_axes)
    W = plane.get_weights(np.array(gesture.path[-1])).clip(-1e9, 1e9)
    return {
        "initialization": "typed",
        "initial_weights": tuple(float(f"{w:.4g}") for w in W.flat),
        "step": 0,
    }


def _resolve_defaults(settings: Settings) -> SettingsPatch:
    training = resolve_training(load_split(settings.data), settings.model, settings.training)
    return {"learning_rate": training.learning_rate, "step_count": training.step_count}


PAGE = Page(
    "descent",
    title="Descent",
    build=build_view,
    tabs=TABS,
    gestures={"start": _start_at_pointer, "pick": follow_pointer(pick_row)},
    exports={
        "csv": ExportFormat(
            "History as CSV", lambda settings: export_run_history(_get_run(settings))
        ),
        "py": ExportFormat(
            "NumPy script", lambda settings: export_script(_get_run(settings), settings.view.step)
        ),
        "ipynb": ExportFormat(
            "Notebook", lambda settings: export_notebook(_get_run(settings), settings.view.step)
        ),
    },
    resolve=_resolve_defaults,
)
