"""A stage's text above the picture, with the class's prediction and any challenge."""

from dataclasses import replace

import msgspec

from logit_lab.analysis.goals import MEASURES, evaluate_goal
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_button,
    make_change,
    make_text,
)
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.components.palette import PINNED_RUN_COLORS
from logit_lab.figures.layers import make_point_label, make_polyline
from logit_lab.protocol.blocks import Block, GestureSpec, Plot
from logit_lab.protocol.operations import AdvanceScene, ChangeSetting
from logit_lab.settings.scenes import Scene
from logit_lab.settings.schema import Settings, ViewSettings
from logit_lab.settings.stages import Goal, Prediction
from logit_lab.views.page import View

GUESS_GESTURE = "guess"


def _render_arrows() -> Content:
    return [
        make_button("‹", AdvanceScene(-1), name="Previous", shortcut="PageUp"),
        make_button("›", AdvanceScene(1), name="Next", shortcut="PageDown"),
    ]


def _render_answer_button(scene: Scene, index: int) -> Content:
    roles = [stage.role for stage in scene.stages[index : index + 2]]
    is_next = roles[1:] == ["answer"] and roles[0] != "answer"
    return is_next and make_button("Answer", AdvanceScene(1), "primary", shortcut="a")


def build_offline_banner(scene: Scene, index: int, has_arrows: bool) -> Block:
    """For an exported page, which can change its stage and nothing else."""
    stage = scene.stages[index]
    text = (
        t'<div><small><b>{scene.title}</b></small><p class="is-{stage.role}">{stage.text}</p></div>'
    )
    return make_text(
        [text, _render_answer_button(scene, index), has_arrows and _render_arrows()], "question"
    )


def build_banner(
    scene: Scene | None, stage_indices: list[int], position: str, settings: Settings
) -> OptionalBlock:
    """`position` is the scene's number in its list, and `stage_indices` the stages on offer."""
    view, arrows = settings.view, _render_arrows()
    if scene is None:
        return make_text(arrows, "unseen") if view.is_presenting else None
    stage = scene.stages[view.stage]
    dots = [t"<i{index == view.stage and t' class="current"'}></i>" for index in stage_indices]
    tools = [
        _render_answer_button(scene, view.stage),
        arrows,
        not view.is_presenting
        and make_button("✕", make_change(scene="", hidden_parts=()), name="Leave the scene"),
    ]
    heading = t'<small>{position}&ensp;<b>{scene.title}</b><span class="dots">{dots}</span></small>'
    extra = _render_goal(stage.goal, settings) if stage.goal else _render_prediction(scene, view)
    text = t'<p aria-live="polite" class="is-{stage.role}">{stage.text}</p>'
    return make_text(t'<div>{heading}{text}</div><div class="row">{extra}</div>{tools}', "question")


def _find_prediction(scene: Scene, index: int) -> Prediction | None:
    """Return the prediction that the stage asks for, or that it answers."""
    stage = scene.stages[index]
    if stage.role == "answer" and index and not stage.prediction:
        return scene.stages[index - 1].prediction
    return stage.prediction


def _render_prediction(scene: Scene, view: ViewSettings) -> Content:
    if not (prediction := _find_prediction(scene, view.stage)):
        return None
    is_open = scene.stages[view.stage].prediction is not None
    if prediction.kind == "line":
        return is_open and t'<span class="quiet">Drag on the plot to draw your line.</span>'
    if prediction.kind == "option":
        return [
            make_button(
                f"{option}{' ✓' * (is_true := not is_open and option == prediction.truth)}",
                make_change(guess=option),
                f"option{' picked' * (option == view.guess)}{' true' * is_true}",
                is_enabled=is_open,
            )
            for option in prediction.options
        ]
    if is_open:
        operation = format_operation_attribute(ChangeSetting("guess"))
        return (
            t'<label>Your guess <input type="text" size="6" value="{view.guess}" {operation}>'
            t"</label>"
        )
    return (
        view.guess
        and t"<span>You said <b>{view.guess}</b>. It is <b>{prediction.truth}</b>.</span>"
    )


def _render_goal(goal: Goal, settings: Settings) -> Content:
    if goal.measure not in MEASURES:
        return f"This release cannot measure “{goal.measure}”."
    value, is_solved = evaluate_goal(goal, settings)
    text = format_number(value, 0, 0) if float(value).is_integer() else format_number(value, 3, 3)
    limits = [
        f"{sign} {format_significant(limit)}"
        for sign, limit in (("≥", goal.low), ("≤", goal.high))
        if limit is not None
    ]
    verdict = t"<b>✓ Solved</b>" if is_solved else f"goal {' and '.join(limits)}"
    return (
        t'<span role="status" class="status{is_solved and " converged"}">'
        t"{MEASURES[goal.measure].title}: <b>{text}</b> &ensp;{verdict}</span>"
    )


def add_guessed_line(view: View, scene: Scene, settings: ViewSettings) -> View:
    """Let the class draw on the main plot, and keep their line there for the answer."""
    prediction = _find_prediction(scene, settings.stage)
    if not prediction or prediction.kind != "line":
        return view
    color, line = PINNED_RUN_COLORS["A"], settings.guessed_line

    def extend_plot(plot: Plot) -> Block:
        gestures = (
            [GestureSpec(GUESS_GESTURE)]
            if scene.stages[settings.stage].prediction
            else plot.gestures
        )
        layers = line and [
            make_polyline([line[:2], line[2:]], color, 3.5, is_dashed=True),
            make_point_label(line[2:], "your line", color),
        ]
        return msgspec.structs.replace(plot, layers=[*plot.layers, *layers], gestures=gestures)

    return replace(
        view, main=[extend_plot(each) if isinstance(each, Plot) else each for each in view.main]
    )
