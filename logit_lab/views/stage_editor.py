"""The bar in which a lecturer builds a scene's stages."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from logit_lab.analysis.goals import MEASURES
from logit_lab.components.blocks import format_operation_attribute, make_button, make_text
from logit_lab.components.controls import render_options
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_for_input
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.operations import ChangeStage, EditStages, TogglePart
from logit_lab.settings.scenes import Scene
from logit_lab.settings.stages import Stage

ROLES = {"setup": "Set-up", "question": "Question", "answer": "Answer"}
PREDICTION_KINDS = {
    "": "No prediction",
    "option": "Pick an option",
    "number": "Type a number",
    "line": "Draw a line",
}


def _render_input(
    field: Any, label: str, value: str | float | None, css_class: str = ""
) -> Content:
    text = value if isinstance(value, str) else "" if value is None else format_for_input(value)
    operation = format_operation_attribute(ChangeStage(field))
    return (
        t'<input type="text" class="{css_class}" aria-label="{label}" title="{label}" '
        t'placeholder="{label}" value="{text}" {operation}>'
    )


def _render_select(field: Any, label: str, value: str, options: Mapping[str, str]) -> Content:
    operation = format_operation_attribute(ChangeStage(field))
    return t'<select aria-label="{label}" {operation}>{render_options(options, value)}</select>'


def _render_task_fields(stage: Stage) -> Content:
    prediction, goal = stage.prediction, stage.goal
    kind = prediction.kind if prediction else ""
    measures = {"": "No challenge"} | {name: each.title for name, each in MEASURES.items()}
    fields = [_render_select("kind", "Prediction", kind, PREDICTION_KINDS)]
    if prediction and kind == "option":
        fields.append(
            _render_input("options", "Options; like; this", "; ".join(prediction.options))
        )
    if prediction and kind != "line":
        fields.append(_render_input("truth", "Truth", prediction.truth, "short"))
    fields.append(_render_select("measure", "Challenge", goal.measure if goal else "", measures))
    if goal:
        fields += [
            _render_input("low", "At least", goal.low, "short"),
            _render_input("high", "At most", goal.high, "short"),
        ]
    return fields


def build_stage_editor(
    scene: Scene, index: int, parts: Iterable[str], hidden_parts: Collection[str]
) -> Block:
    stage = scene.stages[index]
    stages = [
        make_button(i + 1, EditStages("select", i), "picked" * (i == index), name=f"Stage {i + 1}")
        for i in range(len(scene.stages))
    ]
    actions = [
        make_button("Add this as a stage", EditStages("add"), "primary"),
        make_button(f"Update stage {index + 1}", EditStages("update")),
        make_button("Duplicate", EditStages("duplicate")),
        make_button("←", EditStages("earlier"), name="Move earlier", is_enabled=index > 0),
        make_button(
            "→", EditStages("later"), name="Move later", is_enabled=index < len(stages) - 1
        ),
        make_button("Remove", EditStages("remove"), is_enabled=len(stages) > 1),
        make_button("Done", EditStages("end")),
    ]
    fields = [
        _render_select("role", "Role", stage.role, ROLES),
        _render_input("text", "What the class reads", stage.text, "long"),
        _render_input("notes", "Presenter's notes", stage.notes),
        _render_input("play_from", "Play from", stage.play_from, "short"),
        _render_task_fields(stage),
    ]
    chips = [
        make_button(
            name.replace("-", " "),
            TogglePart(name),
            f"chip{' hidden' * (name in hidden_parts)}",
            name=f"{'Show' if name in hidden_parts else 'Hide'} {name}",
        )
        for name in dict.fromkeys(parts)
    ]
    rows = (
        [_render_input("title", "Scene title", scene.title), stages, actions],
        fields,
        [t"<small>Click what to hide, here or on the page:</small>", chips],
    )
    return make_text([t'<div class="row">{row}</div>' for row in rows], "stage-editor", "editor")
