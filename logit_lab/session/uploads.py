"""Reading an uploaded file, and making it the current data."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

import msgspec

from logit_lab.analysis.files import SourceFile, read_source_file
from logit_lab.protocol.messages import ProtocolError
from logit_lab.protocol.operations import ChangeFileOption
from logit_lab.readers.options import ReadOptions
from logit_lab.readers.selection import ColumnChoice
from logit_lab.session.state import State

# A new file is first seen through the lectures' model, whatever suited the last data.
PLAIN_MODEL = {
    "degree": 1,
    "lam": 0.0,
    "l1_ratio": 0.0,
    "terms": (),
    "is_balanced": False,
    "standardize": None,
    "step_count": None,
    "test_fraction": 0.0,
}


def open_source_file(state: State, source: SourceFile) -> tuple[State, list[str]]:
    """Plot `source` if it can be read. If not, keep it beside the plotted one, with its error."""
    reading = read_source_file(source)
    source = replace(source, choice=reading.choice)
    if not reading.selection:
        return state.replace_workspace(rejected_source=source), []
    workspace, model, notices = state.workspace, state.settings.model, []
    is_new = not (workspace.source and workspace.source.file is source.file)
    patch: dict[str, Any] = {"source": "upload", "upload": reading.selection.dataset}
    if state.awaits_upload:
        state = replace(state.merge(patch), awaits_upload=False)
    else:
        if is_new and (model.degree > 1 or model.lam or state.settings.data.test_fraction):
            notices.append(
                "A new file starts at degree 1 and λ = 0, standardized, with no test rows."
            )
        elif not is_new and workspace.is_edited:
            notices.append("The file was read again, without your edits. Undo brings them back.")
        stale = [
            "learning_rate",
            "probe",
            "zoom",
            "boundary_weights",
            "pivot",
            "plot_axes",
            "feature_values",
            "unit_lines",
            "selected_row",
            *["step"] * is_new,
        ]
        state = replace(
            state, overrides=state.overrides.remove([*stale, *(PLAIN_MODEL if is_new else ())])
        )
        state = state.apply_change(patch)
    return state.replace_workspace(
        source=source, rejected_source=None, is_edited=False, file_dataset=reading.selection.dataset
    ), notices


def change_file_option(state: State, operation: ChangeFileOption) -> tuple[State, list[str]]:
    sources = (state.workspace.rejected_source, state.workspace.source)
    source = next((each for each in sources if each and each.file.key == operation.file_key), None)
    if source is None:  # another file has replaced it
        return state, []
    try:
        is_text = operation.name == "missing_values"
        source = _apply_option(
            source, operation.name, operation.value if is_text else json.loads(operation.value)
        )
    except (ValueError, TypeError) as error:
        raise ProtocolError(f"The file option {operation.name} is not valid: {error}") from error
    return open_source_file(state, source)


def _apply_option(source: SourceFile, name: str, value: Any) -> SourceFile:
    options, choice = asdict(source.options), source.choice
    if name == "sheet":  # the header and the columns belong to their sheet
        return SourceFile(
            source.file, msgspec.convert(options | {"sheet": value, "header": None}, ReadOptions)
        )
    if name in options:
        return replace(source, options=msgspec.convert(options | {name: value}, ReadOptions))
    if choice is None:
        return source
    values = asdict(choice) | _compute_choice_changes(choice, name, value)
    if name == "toggle_feature":  # x₁ and x₂ stay the same columns when one is ticked again
        order = [profile.name for profile in read_source_file(source).profiles]
        values["features"] = [each for each in order if each in values["features"]]
    values["features"] = list(dict.fromkeys(filter(None, values["features"])))
    return replace(source, choice=msgspec.convert(values, ColumnChoice))


def _compute_choice_changes(choice: ColumnChoice, name: str, value: Any) -> dict[str, Any]:
    def toggle_value(items: tuple[str, ...]) -> list[str]:
        return [each for each in items if each != value] if value in items else [*items, value]

    first, second = (*choice.features, None, None)[:2]
    # With many features, the new label or weight simply stops being one of them.
    others = [each for each in choice.features if each != value] or choice.features
    match name:
        case "first_feature":
            return {"features": [value, first if value == second else second]}
        case "second_feature":
            return {"features": [second or first if value == first else first, value]}
        case "toggle_feature":
            return {"features": toggle_value(choice.features)}
        case "label":
            return {
                "label": value,
                "positive": (),
                "keep": (),
                "features": others if len(choice.features) > 2 else choice.features,
            }
        case "weight":
            return {"weight": value, "features": others}
        case "features" | "positive":
            return {name: value}
        case "keep" | "toggle_positive" | "toggle_categorical":
            field_name = name.removeprefix("toggle_")
            return {field_name: toggle_value(getattr(choice, field_name))}
        case "reference":
            return {"references": list((dict(choice.references) | dict([value])).items())}
        case "missing_values":
            return {
                name: [code.strip() for code in re.split(r";|,\s|,(?=[-−])", value) if code.strip()]
            }
        case "exact_labels":
            return {"exact_labels": bool(value), "positive": (), "keep": ()}
    raise ValueError("there is no such option")
