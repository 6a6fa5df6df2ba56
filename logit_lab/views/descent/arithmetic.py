"""The paused step, number by number."""

import numpy as np

from core import Run
from core.optimizers import OPTIMIZERS
from core.step_details import StepDetails, compute_step_details
from logit_lab.analysis.playback import Playback, explain_direction
from logit_lab.analysis.training import TrainingRun
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_button,
    make_change,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.markup import Content
from logit_lab.components.numbers import (
    OPERAND_DIGITS,
    format_number,
    format_numbers,
    format_operand,
    format_result,
    format_significant,
)
from logit_lab.formatting import format_subscript, format_weight_names
from logit_lab.settings.schema import ViewSettings
from logit_lab.views.readouts import build_scaling_table, format_term_symbols
from logit_lab.views.shared_controls import build_focus_picker

MAX_LISTED_EXAMPLES = 200
MAX_LISTED_TERMS = 9


def build_arithmetic(
    playback: Playback, view: ViewSettings, frame_index: int
) -> list[OptionalBlock]:
    source, step = playback.source, int(playback.steps[frame_index])
    details, features = compute_step_details(source.run, step), source.run.problem.features
    k = source.split.get_focus_class(view.focus_class) if len(details.W) > 1 else 0
    units = features.input_scaler and " The x and w are standardized, as the optimizer sees them."
    heading = (
        t"<p><b>Step {step:,}.</b> The gradient is the mean of (p − y)·x. <small>Some courses sum "
        t"instead, which multiplies it by m.{units} Pick a row to see its point.</small></p>"
    )
    return [
        make_text(heading, id="heading", valid_frame_index=frame_index, part="heading"),
        build_focus_picker(source.split, view, "The weights of"),
        make_text(
            _render_examples(source, details, k, view.selected_row),
            "grows dense",
            "examples",
            frame_index,
            part="table",
        ),
        make_text(
            _render_update(source.run, step, details, k),
            "dense update",
            "update",
            frame_index,
            part="update",
        ),
        build_scaling_table(source.split, features),
    ]


def _render_examples(
    source: TrainingRun, details: StepDetails, k: int, selected_row: int | None
) -> Content:
    all_terms = format_term_symbols(source.run.problem.features)
    terms, R = all_terms[:MAX_LISTED_TERMS], len(details.W)
    d, suffix = len(terms), "" if R == 1 else format_subscript(k)
    p, y = f"p{suffix}", f"y{suffix}"
    inputs = dict(zip(terms, details.X, strict=False))
    if len(all_terms) > d:
        inputs[f"Σ wx of {len(all_terms) - d} more terms"] = details.W[k, d:-1] @ details.X[d:-1]
    if details.weights is not None:
        inputs["weight"] = details.weights
    scores = ["z"] if R == 1 else [f"z{format_subscript(j)}" for j in range(R)]
    header = [
        "#",
        *inputs,
        y,
        *scores,
        p,
        "loss",
        f"{p} − {y}",
        *(f"({p} − {y}){x}" for x in terms),
    ]
    errors = details.P[k] - details.Y[k]
    averaged = np.vstack([details.losses, errors, errors * details.X[:d]])
    results = np.vstack([details.Z, details.P[k], averaged])[:, :MAX_LISTED_EXAMPLES]
    texts = np.reshape(format_numbers(results, 4, 0), results.shape).T.tolist()
    rows = []
    for i, row in enumerate(
        source.split.training_row_indices[details.example_indices[:MAX_LISTED_EXAMPLES]].tolist()
    ):
        operation = make_change(selected_row=None if row == selected_row else row)
        values = (format_significant(column[i], OPERAND_DIGITS) for column in inputs.values())
        cells: list[Content] = [
            make_button(row + 1, operation, "plain"),
            *values,
            f"{details.Y[k, i]:.0f}",
            *texts[i],
        ]
        attributes = (
            t'class="{row == selected_row and "picked"}" {format_operation_attribute(operation)}'
        )
        rows.append(make_table_row(cells, attributes))
    count = len(details.example_indices)
    note = (
        count > MAX_LISTED_EXAMPLES
        and t" <small>(the first {MAX_LISTED_EXAMPLES} are listed)</small>"
    )
    means = [
        t"<td>{text}</td>" for text in format_numbers(np.average(averaged, 1, details.weights))
    ]
    footer = (
        t'<tr><th colspan="{len(header) - len(averaged)}">'
        t"{details.weights is not None and 'weighted '}mean of {count:,}{note}</th>{means}</tr>"
    )
    return make_table(header, rows, footer)


def _render_update(run: Run, step: int, details: StepDetails, k: int) -> Content:
    J, optimizer, alpha = run.problem.objective, OPTIMIZERS[run.optimizer], run.learning_rate
    loss, penalty = (
        float(J.data_loss(details.W)),
        float(J.penalty.cost(details.W)) if J.penalty else 0,
    )
    cost = (
        t"J = {format_number(loss, 4, 4)} + penalty {format_number(penalty, 4, 4)} = <b>"
        t"{format_number(loss + penalty)}</b>"
    )
    template, operands, directions = explain_direction(run, step)
    l1_step = alpha * J.penalty.l1_strength if J.penalty else 0
    rows = []
    for j, name in enumerate(format_weight_names(details.W.shape[1] - 1)):
        w, gradient, shrinkage = (
            details.W[k, j],
            details.gradient[k, j],
            details.penalty_gradient[k, j],
        )
        cells: list[Content] = [
            name,
            f"{_format_operand(gradient - shrinkage)} + {_format_operand(shrinkage)} = "
            f"{format_result(gradient, shrinkage, gradient - shrinkage)}",
        ]
        if details.next_W is None:
            rows.append(make_table_row([*cells, *[""] * bool(template), "the run ends here"]))
            continue
        new_w = details.next_W[k, j]
        direction = (w - new_w) / alpha if optimizer.direction_formula else gradient
        direction = direction if directions is None else directions[k, j]
        if template:
            values = [each[k, j] for each in operands]
            result = format_result(direction, *([] if "/" in template else values))
            cells.append(f"{template.format(*map(_format_operand, values))} = {result}")
        update = (
            f"{_format_operand(w)} − {format_operand(alpha, 10)} × {_format_operand(direction)}"
        )
        result = format_result(new_w, w, w - new_w)
        if l1_step and name != "b":
            moved = w - alpha * direction
            update = f"{update} = {format_result(moved, w, w - moved)}, shrunk"
            rows.append(make_table_row([*cells, t"{update} to <b>{result}</b>"]))
            continue
        rows.append(make_table_row([*cells, t"{update} = <b>{result}</b>"]))
    symbol, rule = optimizer.direction_symbol, optimizer.direction_formula
    if l1_step:
        rule = (
            f"{rule and f'{rule}; '}L1 then moves each w toward 0 by α·ρ·λ/m = "
            f"{format_operand(l1_step)}"
        )
    header = [
        "",
        f"mean + {'(1 − ρ)' * bool(l1_step)}(λ/m)·w = ∂J/∂w",
        *[symbol] * bool(template),
        f"w ← w − α·{symbol}",
    ]
    return t'<p class="formula">{cost}{rule and t"; &nbsp;{rule}"}</p>{make_table(header, rows)}'


def _format_operand(value: float) -> str:
    return format_operand(value if abs(value) > 1e-30 else 0)
