"""`logit-lab fit`: read a table as an upload is read, and print the optimum."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict, replace

import numpy as np

import core
from core.problem import prepare_problem
from core.terms import TermSet
from core.validation import MAX_DEGREE, validate_integer
from logit_lab.analysis.problems import validate_terms
from logit_lab.analysis.resources import ProblemSize
from logit_lab.datasets.dataset import Dataset
from logit_lab.formatting import format_collinearity, quote_text
from logit_lab.limits import MAX_FILE_BYTES, InputError
from logit_lab.readers.guess import COUNT_NAME, find_count_column, profile_columns
from logit_lab.readers.options import DECIMAL_MARKS, SEPARATORS, ReadOptions
from logit_lab.readers.selection import ColumnChoice, Selection, select_dataset
from logit_lab.readers.table import Table, read_table

STATUS_NOTES = {
    core.Status.SEPARABLE: "No finite optimum: the classes can be separated. "
    "Set --lam above 0 for one.",
    core.Status.STEP_LIMIT: "The optimum was not reached. Set --lam above 0, lower --degree, or "
    "remove extreme values.",
}


def run_fit(arguments: Namespace) -> None:
    table = _read_table(arguments)
    choice = ColumnChoice(
        tuple(arguments.feature),
        arguments.label,
        tuple(arguments.positive),
        tuple(arguments.keep),
        arguments.exact_labels,
        (*arguments.categorical, *(name for name, _ in arguments.reference)),
        tuple((name, level) for name, level in arguments.reference),
        arguments.weight_column,
        tuple(arguments.missing_value),
    )
    for name in choice.categorical:
        if table.resolve_name(name) not in map(table.resolve_name, choice.features, strict=False):
            raise InputError(f"{quote_text(name)} is named as a category, but not by --feature.")
    selection = select_dataset(table, choice)
    data = selection.dataset
    degree = validate_integer("--degree", arguments.degree, 1, MAX_DEGREE)
    term_set = TermSet(len(data.features), degree, data.indicators, tuple(arguments.term))
    size = ProblemSize.from_counts(len(data.y), term_set, len(data.classes))
    size.check_fit("Lower the degree, or use fewer rows or features.")
    validate_terms(term_set, data, row_numbers=selection.row_numbers)
    problem = prepare_problem(
        data.X,
        data.y,
        arguments.lam,
        degree,
        arguments.standardize,
        l1_ratio=arguments.l1_ratio,
        sample_weight=data.weights,
        class_weight=arguments.class_weight,
        terms=arguments.term,
        categories=data.categories,
    )
    model, terms = core.Model.from_optimum(problem), term_set.format_names(data.features)
    notes = [*selection.notes, *map(str, selection.skipped)]
    if count_name := _find_unused_counts(table, choice):
        notes.append(
            f"The column {quote_text(count_name)} seems to count each row's copies, and was not "
            "used. Name it in --weight-column if it does."
        )
    if model.status in STATUS_NOTES:
        notes.append(STATUS_NOTES[model.status])
    if collinearity := format_collinearity(terms, model.problem.optimum.collinear_terms):
        notes.append(collinearity)
    if degree > 1 and model.problem.optimum.is_centered:
        notes.append(
            "The weights are those of centered features: 64-bit floats cannot hold this fit in "
            "their powers as given. Apply them with the means and scales."
        )
    if arguments.json:
        for group in selection.skipped:
            if group.is_warning:
                print(f"logit-lab: {group}", file=sys.stderr)
        print(json.dumps(_build_json(selection, model, terms) | {"notes": notes}))
        return
    if arguments.list_skipped:
        notes += [f"Rows {group.format_ranges()}: {group.reason}." for group in selection.skipped]
    print(table.format_description(), *notes, _format_summary(selection, model, terms), sep="\n")


def _find_unused_counts(table: Table, choice: ColumnChoice) -> str | None:
    """Return the name of a frequency table's count column, unless `choice` has it or a weight."""
    if choice.weight or not any(map(COUNT_NAME.fullmatch, table.column_indices)):
        return None
    column = find_count_column(profile_columns(table))
    used = {table.resolve_name(name) for name in (*choice.features, choice.label)}
    return column.name if column and column.name not in used else None


def _read_table(arguments: Namespace) -> Table:
    separator = (SEPARATORS | {"\\t": "\t"}).get(arguments.separator, arguments.separator)
    if separator not in (None, *SEPARATORS.values()) and len(separator.encode()) != 1:
        raise InputError(f"--separator must be one character, or one of {', '.join(SEPARATORS)}.")
    options = ReadOptions(
        separator,
        DECIMAL_MARKS.get(arguments.decimal, arguments.decimal),
        arguments.header,
        arguments.encoding,
        arguments.sheet,
        arguments.quotes,
        arguments.row_names and arguments.row_names == "yes",
    )
    with arguments.file.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    table = read_table(content, arguments.file.name, options)
    # Of several rows that could be the header, the one with the requested names is.
    header = table.find_header_row([*arguments.feature, arguments.label])
    if options.header is None and header and header - 1 != table.layout.header_index:
        return read_table(content, table.title, replace(options, header=header))
    return table


def _build_json(selection: Selection, model: core.Model, terms: list[str]) -> dict[str, object]:
    counts = asdict(selection.row_counts) | {"total": selection.row_counts.total}
    return {
        **{f"rows_{name}": count for name, count in counts.items()},
        "skipped": [
            {"reason": g.reason, "rows": g.row_numbers.tolist()} for g in selection.skipped
        ],
        "classes": selection.dataset.classes,
        "terms": terms,
        "weights": model.weights.tolist(),
        "bias": np.asarray(model.bias).tolist(),
        **{name: values.tolist() for name, values in model.scaling.items()},
        "cost": model.cost,
        "accuracy": model.accuracy,
        "status": model.status,
    }


def _format_summary(selection: Selection, model: core.Model, terms: list[str]) -> str:
    data, W = selection.dataset, model.features.report_weights(model.W)
    facts = {
        "rows": str(selection.row_counts),
        "classes": ", ".join(data.classes),
        "status": model.status,
        "cost": f"{model.cost:.6f}",
        "accuracy": f"{model.accuracy:.1%}",
    }
    width = max(map(len, [*terms, *facts])) + 2
    lines = [f"{name:{width}}{value}" for name, value in facts.items()]
    lines += _format_table(width, data.classes[-len(W) :], [*terms, "bias"], W)
    return "\n".join(line.rstrip() for line in lines + _format_scaling(width, data, model, terms))


def _format_scaling(width: int, data: Dataset, model: core.Model, terms: list[str]) -> list[str]:
    if model.features.degree == 1:
        return []
    lines = []
    for title, names, scaler in (
        (
            "Each feature is first",
            model.features.terms.format_input_names(data.features),
            model.features.input_scaler,
        ),
        ("Each term is then", terms, model.features.term_scaler),
    ):
        if scaler:
            lines += ["", f"{title} replaced by (value − mean) / scale:"]
            columns = np.array([scaler.mean, scaler.scale])
            lines += _format_table(width, ("mean", "scale"), list(names), columns, 12)[1:]
    return lines


def _format_table(
    width: int, header: tuple[str, ...], names: list[str], columns: np.ndarray, digits: int = 6
) -> list[str]:
    lines = ["", " " * width + "".join(f"{title:>{digits + 9}} " for title in header)]
    for name, row in zip(names, columns.T, strict=True):
        lines.append(f"{name:{width}}" + "".join(f"{w:>z{digits + 9}.{digits}g} " for w in row))
    return lines
