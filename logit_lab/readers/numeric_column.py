"""A column's numbers. Its decimal mark is taken from evidence, and never guessed."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from core.arrays import BoolArray, Vector
from core.progress import report_progress
from logit_lab.readers.cells import Cell, Cells
from logit_lab.readers.numbers import is_missing, is_number, parse_number

SAMPLE_SIZE = 100
TICK_LIST = re.compile(r"(1[0-2]|[1-9]),(?!\1$)(1[0-2]|[1-9])")  # 1,2: two answers, or 1.2
CURRENCY = re.compile(r"[$£€¥₹₩₽]")


@dataclass(frozen=True, eq=False)
class NumericColumn:
    values: Vector  # NaN where the cell is missing or is not a number
    is_missing: BoolArray
    decimal_mark: str
    ambiguous_index: int | None  # the first cell with two readings, if nothing settles them
    percent_index: int | None  # the first cell with a percent sign


def find_required_marks(cells: Iterable[Cell]) -> set[str]:
    """Return the decimal marks that some cell cannot be read without."""
    readings = ([m for m in ".," if not math.isnan(parse_number(c, m))] for c in set(cells))
    return {marks[0] for marks in readings if len(marks) == 1}


def find_file_marks(columns: Iterable[Cells]) -> set[str]:
    """Return the decimal marks shown by columns of measurements, which may settle the others."""
    marks: set[str] = set()
    for column in columns:
        sample = [cell for cell in column.select(slice(100)).to_list() if not is_missing(cell)]
        if 10 * sum(map(is_number, sample)) >= 9 * len(sample):
            is_tick_list = all(str(c).isdigit() or TICK_LIST.fullmatch(str(c)) for c in sample)
            marks |= set() if is_tick_list else find_required_marks(sample)
    return marks


def read_numeric_column(
    cells: Cells,
    decimal_mark: str | None,
    separator: str | None,
    get_file_marks: Callable[[], set[str]],
) -> NumericColumn:
    """Read by `decimal_mark`, or else by the mark that the column or the file shows."""
    shown = find_required_marks(cells.select(slice(SAMPLE_SIZE)).to_list())
    mark = decimal_mark or ("," if shown == {","} else ".")
    values, is_absent, has_percent = _convert(cells, mark)
    percent_index = int(has_percent.argmax()) if has_percent.any() else None
    is_unread = np.isnan(values) > is_absent
    if decimal_mark or (len(shown) == 1 and not is_unread.any()):
        return NumericColumn(values, is_absent, mark, None, percent_index)

    other_mark = "," if mark == "." else "."
    if _is_plain_integers(cells, values, is_unread):
        return NumericColumn(values, is_absent, mark, None, percent_index)
    readings = {mark: values, other_mark: _convert(cells, other_mark)[0]}
    is_point, is_comma = ~np.isnan(readings["."]), ~np.isnan(readings[","])
    required = {
        m for m, only in ((".", is_point > is_comma), (",", is_comma > is_point)) if only.any()
    }
    twofold = np.flatnonzero(is_point & is_comma & (readings["."] != readings[","]))
    settled = min(required) if len(required) == 1 else None
    if len(twofold) and not required:
        sample = cells.select(slice(None, None, 1 + len(cells) // SAMPLE_SIZE)).to_list()
        examples = cells.select(twofold[:SAMPLE_SIZE]).to_list()
        settled = _settle_by_file(examples, sample, separator, get_file_marks())
    mark = settled or "."
    values = np.where(
        np.isnan(readings[mark]), readings["," if mark == "." else "."], readings[mark]
    )
    ambiguous_index = int(twofold[0]) if len(twofold) and not settled else None
    return NumericColumn(values, is_absent, mark, ambiguous_index, percent_index)


def _is_plain_integers(cells: Cells, values: Vector, is_unread: BoolArray) -> bool:
    """Whether every number is the same under both marks, without converting the column again."""
    plain = cells.convert_plain_numbers(";")
    return not is_unread.any() and bool(np.array_equal(plain, values, equal_nan=True))


def _convert(cells: Cells, decimal_mark: str) -> tuple[Vector, BoolArray, BoolArray]:
    """Return the values, which cells are missing, and which are percentages."""
    report_progress()
    values = cells.convert_plain_numbers(decimal_mark)
    is_absent, has_percent = np.zeros((2, len(values)), dtype=bool)
    if len(others := np.flatnonzero(np.isnan(values))):
        distinct, codes = cells.select(others).factorize()
        values[others] = np.array([parse_number(cell, decimal_mark) for cell in distinct])[codes]
        is_absent[others] = np.array([is_missing(cell) for cell in distinct])[codes]
        has_sign = np.array([bool({"%", "％"} & set(str(c))) for c in distinct])[codes]
        has_percent[others] = has_sign & ~np.isnan(values[others])
    return values, is_absent, has_percent


def _settle_by_file(
    examples: list[Cell], sample: list[Cell], separator: str | None, file_marks: set[str]
) -> str | None:
    """Return the decimal mark of `examples` such as 1.250 or 1,250, if the file leaves no doubt."""
    texts = list(map(str, examples))
    if any("," in text for text in texts):
        # Between commas, a decimal comma is unlikely; between semicolons, so is a thousands comma.
        is_dollars_or_pounds = all(text.lstrip("-(").startswith(("$", "£")) for text in texts)
        if is_dollars_or_pounds or (file_marks == {"."} and separator != ";"):
            return "."
        return "," if file_marks == {","} and separator not in (",", None) else None
    if file_marks == {","} and separator == ";":
        return ","
    is_round = all(text.endswith("0") for text in texts)  # as incomes are: 45.000, 52.500
    is_point_likely = file_marks == {"."} or (separator in (",", " ", "  ") and not is_round)
    return "." if is_point_likely and not _suggests_thousands(texts, sample) else None


def _suggests_thousands(texts: list[str], sample: list[Cell]) -> bool:
    """Whether the dots of `texts` may separate thousands, as in 1.250 € or 1.250 beside 750."""
    integers = [cell for cell in map(str, sample) if cell.isdigit() and cell != "0"]
    is_padded = any(text.endswith("0") for text in texts)  # then integers would be padded too
    return any(is_padded or len(cell) == 3 for cell in integers) or bool(CURRENCY.search(texts[0]))
