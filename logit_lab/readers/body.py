"""The width and column types of the data rows, inferred from a sample."""

import re
from collections import Counter
from enum import Enum, auto

from logit_lab.readers.cells import Cell, Placeholder, format_cell
from logit_lab.readers.numbers import is_censored, is_missing, is_number

type Row = list[Cell]
COMMENT_MARKS = ("#", "//", "%")
YEAR = re.compile(r"(19|20)\d\d")


class ColumnType(Enum):
    EMPTY = auto()
    NUMBER = auto()
    CATEGORY = auto()  # text that repeats
    TEXT = auto()


def is_comment(row: Row) -> bool:
    return isinstance(row[0], str) and row[0].startswith(COMMENT_MARKS) and not is_missing(row[0])


def is_numeric(cell: Cell) -> bool:
    """Whether the cell belongs in a column of numbers."""
    return is_number(cell) or is_censored(cell) or isinstance(cell, Placeholder)


def pad_list[T](values: list[T], length: int, filler: T) -> list[T]:
    return values + [filler] * (length - len(values))


class Body:
    """What the data rows look like, judged from the last of the sampled rows."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if len(row) > 1] or rows
        rows = [row for row in rows if not is_comment(row)] or rows
        has_numbers = [row for row in rows if any(map(is_numeric, row[:50]))]
        rows = has_numbers or rows
        self.width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
        self.rows = [row for row in rows if len(row) == self.width]
        self.rows = self.rows[len(self.rows) > 3 :][-60:]  # the first may be a header of years
        self.columns = [list(column) for column in zip(*self.rows, strict=True)]
        self.types = list(map(_infer_type, self.columns))
        self.used = [j for j, kind in enumerate(self.types) if kind is not ColumnType.EMPTY]
        self.numeric = [j for j in self.used if self.types[j] is ColumnType.NUMBER]

    def align(self, row: Row) -> Row:
        """Return `row` over the body's columns, whichever separators are doubled."""
        filled = [j for j, cell in enumerate(row) if cell != ""]
        if len(row) != self.width and len(filled) == len(self.used) and filled != self.used:
            cells = dict(zip(self.used, (row[j] for j in filled), strict=True))
            return [cells.get(j, "") for j in range(self.width)]
        return pad_list(row, self.width, "")

    def is_typical(self, cell: Cell, j: int) -> bool:
        if self.types[j] is ColumnType.NUMBER:
            return is_numeric(cell)
        return cell != "" and self.columns[j].count(cell) > 1

    def resembles(self, row: Row) -> bool:
        """Whether `row` could be a data row, even with gaps or typing errors."""
        cells = self.align(row)
        return len(row) > self.width / 2 and any(self.is_typical(cells[j], j) for j in self.used)

    def is_complete(self, row: Row) -> bool:
        """Whether `row` has most of the numbers, and all of those that no other row lacks."""
        cells = self.align(row)
        gaps = [j for j in self.numeric if not is_numeric(cells[j])]
        return 2 * len(gaps) < len(self.numeric) and not any(
            all(map(is_numeric, self.columns[j])) for j in gaps
        )

    def is_name(self, cell: Cell, j: int) -> bool:
        """Whether `cell` names column j, or could be one of its values."""
        if is_missing(cell) or self.types[j] is ColumnType.TEXT:
            return False
        if YEAR.fullmatch(format_cell(cell)):
            return sum(bool(YEAR.fullmatch(format_cell(c))) for c in self.columns[j]) <= 1
        return not is_numeric(cell) and not self.is_typical(cell, j)

    def is_header(self, row: Row) -> bool:
        """Whether `row` has names above numbers, and nothing that looks like data."""
        cells = self.align(row)
        if 2 * sum(cell != "" for cell in row) <= len(self.used):
            return False
        names = [j for j in self.used if self.is_name(cells[j], j)]
        words = [j for j in names if not is_number(cells[j])]
        values = [j for j in self.used if j not in names and self.is_typical(cells[j], j)]
        # Names such as 1, 2, 3 or 405 are integers that the column does not hold.
        has_data = any(
            not format_cell(cells[j]).isdigit() or cells[j] in self.columns[j][1:] or not words
            for j in values
        )
        has_evidence = bool(set(words) & set(self.numeric)) or (
            bool(set(names) & set(self.numeric)) and (bool(words) or len(names) == len(self.used))
        )
        return has_evidence and not has_data


def _infer_type(column: list[Cell]) -> ColumnType:
    if all(cell == "" for cell in column):
        return ColumnType.EMPTY
    present = [cell for cell in column if not is_missing(cell)]
    if 2 * sum(map(is_numeric, present)) > len(present):
        return ColumnType.NUMBER
    return ColumnType.CATEGORY if 2 * len(set(present)) <= len(present) + 1 else ColumnType.TEXT
