"""One column of a table as a feature: numbers, or the levels of a category."""

import math
import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from core.arrays import BoolArray, IndexArray, Vector
from core.categories import Category, find_level_count_problem
from core.weighting import MAX_ROW_WEIGHT
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import MAX_VALUE, InputError
from logit_lab.readers.cells import Cell, Placeholder, format_cell
from logit_lab.readers.labels import Labels, normalize_label, read_labels
from logit_lab.readers.numbers import is_censored, is_missing, is_number, parse_number
from logit_lab.readers.numeric_column import NumericColumn
from logit_lab.readers.options import AmbiguousFileError
from logit_lab.readers.rows import RowFilter
from logit_lab.readers.table import Table

MEASUREMENT = re.compile(r"[-+−]?[.,]?\d")  # as 12 kg and 2024-05-01 begin
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}:\d\d")  # or a time
BAND = re.compile(r"\d+ ?(-|–|to) ?\d+\D*")  # such as 18–24
MAX_NUMBERED_LEVELS = 12  # such as 1st or 5 mg; with more, they are measurements


def read_feature(
    table: Table,
    name: str,
    is_categorical: bool,
    missing_values: Sequence[str],
    rows: RowFilter,
    notes: list[str],
) -> Vector | Labels:
    """Skip the rows without a usable value. A column that is mostly text is a category."""
    if not (is_categorical or _is_text(table, name, missing_values)):
        return read_numeric_feature(table, name, missing_values, rows, notes)
    levels = _read_levels(table, name)
    if not is_categorical and is_measurement(levels.names):
        raise InputError(
            f"{quote_text(name)} is not a numeric column: it has {quote_text(levels.names[-1])}. "
            "Make its cells plain numbers, or declare it a category."
        )
    if missing := [*levels.find_missing(), *find_missing_codes(levels.names, missing_values)]:
        rows.skip(np.isin(levels.codes, missing), f"{quote_text(name)} is missing")
    return levels


def is_measurement(levels: Sequence[str]) -> bool:
    if 2 * sum(bool(DATE.match(level)) for level in levels) > len(levels):
        return True
    return sum(
        bool(MEASUREMENT.match(level) and not BAND.fullmatch(level)) for level in levels
    ) > max(MAX_NUMBERED_LEVELS, len(levels) / 2)


def find_missing_codes(cells: Sequence[Cell], missing_values: Sequence[str]) -> list[int]:
    """Return the indices of the cells that the user has named as missing."""
    keys = set(map(normalize_label, missing_values))
    return [
        i for i, cell in enumerate(cells) if keys and normalize_label(format_cell(cell)) in keys
    ]


def _is_text(table: Table, name: str, missing_values: Sequence[str]) -> bool:
    """A sample settles the clear cases, so that text is not parsed as numbers throughout."""
    cells = table.get_cells(name)
    sample = cells.select(slice(None, None, 1 + len(cells) // 50)).to_list()
    if Placeholder.UNCOMPUTED_FORMULA in sample or all(map(is_number, sample)):
        return False
    is_code = np.isin(np.arange(len(sample)), find_missing_codes(sample, missing_values))
    if not (is_code.any() or any(is_number(c) or is_censored(c) or is_missing(c) for c in sample)):
        return True
    column = table.read_numbers(name)
    is_word, _, is_absent = _classify_cells(table, name, column, missing_values)
    if is_word.any() and np.isnan(column.values).all():  # bands, such as <5, 5–10 and >10
        return True
    return bool(2 * np.count_nonzero(is_word) > np.count_nonzero(~is_absent))


def _read_levels(table: Table, name: str) -> Labels:
    try:
        return read_labels(table.get_cells(name), name)
    except InputError as error:  # it has too many different values to list
        problem = find_level_count_problem(
            len(table.get_cells(name).factorize()[0]), len(table.row_numbers)
        )
        raise make_category_error(name, problem) from error


def make_category_error(name: str, problem: str) -> InputError:
    return InputError(f"The column {quote_text(name)} cannot be a category: it {problem}.")


def make_formula_error(name: str) -> InputError:
    return InputError(
        f"The column {quote_text(name)} holds formulas with no stored values, as in a workbook "
        "that a program wrote. Open it in a spreadsheet and save it again."
    )


def _classify_cells(
    table: Table, name: str, column: NumericColumn, missing_values: Sequence[str]
) -> tuple[BoolArray, BoolArray, BoolArray]:
    """Return which cells are words, which are only limits, and which are missing."""
    is_word, is_bound = np.zeros((2, len(column.values)), dtype=bool)
    is_absent = column.is_missing.copy()
    if missing_values:
        is_absent |= np.isin(
            column.values,
            [
                parse_number(text, mark)
                for text in missing_values
                for mark in _list_marks(text, column)
            ],
        )
    if len(invalid := np.flatnonzero(np.isnan(column.values) & ~is_absent)):
        cells, codes = table.get_cells(name).select(invalid).factorize()
        is_formula = np.array([cell is Placeholder.UNCOMPUTED_FORMULA for cell in cells])
        if (invalid[is_formula[codes]] < len(column.values) - 1).any():  # a last row is a total
            raise make_formula_error(name)
        is_absent[invalid] = np.isin(codes, find_missing_codes(cells, missing_values))
        is_bound[invalid] = np.array(list(map(is_censored, cells)))[codes] & ~is_absent[invalid]
        is_word[invalid] = ~(is_absent | is_bound)[invalid]
    return is_word, is_bound, is_absent


def _list_marks(code: str, column: NumericColumn) -> str:
    """A code is read by the column's decimal mark if it can be, and else by the other."""
    return ".," if math.isnan(parse_number(code, column.decimal_mark)) else column.decimal_mark


def format_cell_location(table: Table, name: str, index: int) -> str:
    (cell,) = table.get_cells(name).select(slice(index, index + 1)).to_list()
    return f"{quote_text(format_cell(cell))} in row {table.row_numbers[index]:,}"


def read_numeric_feature(
    table: Table, name: str, missing_values: Sequence[str], rows: RowFilter, notes: list[str]
) -> Vector:
    column, quoted_name = table.read_numbers(name), quote_text(name)
    format_location = partial(format_cell_location, table, name)
    is_word, is_bound, is_absent = _classify_cells(table, name, column, missing_values)
    if is_absent.all():
        raise InputError(f"The column {quoted_name} is empty.")
    if 2 * np.count_nonzero(is_word) > np.count_nonzero(~is_absent):
        raise InputError(
            f"{quoted_name} is not a numeric column: "
            f"it has {format_location(int(is_word.argmax()))}."
        )
    if column.ambiguous_index is not None:
        raise AmbiguousFileError(
            f"The column {quoted_name} is ambiguous: does "
            f"{format_location(column.ambiguous_index)} have a thousands separator or a decimal "
            "mark? Set the decimal mark.",
            "decimal",
            {"1,234.5: decimal point": ".", "1.234,5: decimal comma": ","},
        )
    is_huge = ((column.values > MAX_VALUE) | (column.values < -MAX_VALUE)) & ~is_absent
    if is_huge.any():
        raise InputError(
            f"The column {quoted_name} has an infinite value, or one past {MAX_VALUE:g}: "
            f"{format_location(int(is_huge.argmax()))}. Correct or clear it."
        )
    if column.percent_index is not None:
        large = np.flatnonzero((np.abs(column.values) > 1) & ~is_absent)[:1_000]
        for index, cell in zip(large, table.get_cells(name).select(large).to_list(), strict=True):
            if is_number(cell) and not {"%", "％"} & set(str(cell)) and isinstance(cell, str):
                raise InputError(
                    f"The column {quoted_name} mixes {format_location(column.percent_index)} with "
                    f"{format_location(int(index))}. Give every cell a percent sign, or none."
                )
        notes.append(f"In {quoted_name}, percentages are fractions: 12% is read as 0.12.")
    if column.decimal_mark == ",":
        notes.append(f"In {quoted_name}, the comma is the decimal mark.")
    rows.skip(is_absent, f"{quoted_name} is missing")
    for mask, problem in ((is_bound, "only a limit"), (is_word, "not a number")):
        if (mask := mask & rows.is_used).any():
            example = format_location(int(mask.argmax())).rpartition(" in row")[0]
            rows.skip(mask, f"{quoted_name} is {problem}, as in {example}", True)
    return column.values


def list_unused_codes(
    table: Table, names: Sequence[str], missing_values: Sequence[str]
) -> list[str]:
    """Return the missing-value codes that no cell of the columns `names` holds."""
    unused = list(missing_values)
    for name in names if unused else ():
        column = table.read_numbers(name)
        cells, _ = table.get_cells(name).select(np.isnan(column.values)).factorize()
        unused = [
            code
            for code in unused
            if not (
                find_missing_codes(cells, [code])
                or np.isin(
                    column.values, [parse_number(code, mark) for mark in _list_marks(code, column)]
                ).any()
            )
        ]
        if not unused:
            break
    return unused


def read_weights(
    table: Table, name: str, missing_values: Sequence[str], rows: RowFilter, notes: list[str]
) -> Vector:
    weights = read_numeric_feature(table, name, missing_values, rows, notes)
    if (is_invalid := rows.is_used & ((weights < 0) | (weights > MAX_ROW_WEIGHT))).any():
        raise InputError(
            f"The weight column {quote_text(name)} has "
            f"{format_cell_location(table, name, int(is_invalid.argmax()))}. "
            f"A weight must be from 0 to {MAX_ROW_WEIGHT:g}."
        )
    return weights


def make_category(
    name: str,
    labels: Labels,
    is_used: BoolArray,
    reference: str | None,
    start: int,
    notes: list[str],
) -> tuple[Category, IndexArray]:
    """Return the category of the used rows, and each one's index into its levels."""
    codes = labels.codes[is_used]
    present: list[int] = np.flatnonzero(np.bincount(codes)).tolist()
    if problem := find_level_count_problem(len(present), len(codes)):
        raise make_category_error(name, problem)
    if reference is not None:
        keys = list(map(normalize_label, labels.names))
        if reference not in labels.names and normalize_label(reference) not in keys:
            levels = format_list(quote_text(labels.names[k]) for k in present)
            raise InputError(
                f"No row has {quote_text(reference)} in {quote_text(name)}. "
                f"Its levels are {levels}."
            )
        index = (
            labels.names.index(reference)
            if reference in labels.names
            else keys.index(normalize_label(reference))
        )
        if index in present:
            present.insert(0, present.pop(present.index(index)))
        else:
            notes.append(
                f"No usable row has {quote_text(reference)} in {quote_text(name)}, "
                f"so the reference is {quote_text(labels.names[present[0]])}."
            )
    level_indices = np.zeros(len(labels.names), dtype=np.intp)
    level_indices[present] = np.arange(len(present))
    return Category(name, tuple(labels.names[k] for k in present), start), level_indices[codes]
