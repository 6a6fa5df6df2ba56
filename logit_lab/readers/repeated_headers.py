"""Finds headers below the first, as in concatenated files."""

from collections.abc import Callable

import numpy as np

from core.arrays import IndexArray
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import InputError
from logit_lab.readers.body import YEAR, ColumnType, is_numeric
from logit_lab.readers.cells import Cell, Cells, format_cell, match_initials
from logit_lab.readers.grid import Grid
from logit_lab.readers.layout import Layout
from logit_lab.readers.numbers import is_missing, is_number

MAX_CHECKED_ROWS = 5_000  # rows of text examined one by one for a header with other names
MAX_FILTER_COLUMNS = 10  # columns compared in bulk, before whole rows are
MIN_TABLE_ROWS = 3  # text above this many data rows is a unit or a remark, not a second header


class HeaderSearch:
    """Searches `rows` of `grid`. `get_cells` returns one of `columns` over those rows."""

    def __init__(
        self,
        grid: Grid,
        layout: Layout,
        rows: IndexArray,
        columns: list[int],
        get_cells: Callable[[int], Cells],
    ) -> None:
        self.grid, self.rows, self.columns, self.get_cells = grid, rows, columns, get_cells
        self.names = [_normalize_name(layout.names[j]) for j in columns]
        self.numeric = [
            j for j in columns if layout.names[j] and layout.types[j] is ColumnType.NUMBER
        ]
        self.initials = (
            get_cells(self.numeric[0]).get_initials() if self.numeric else np.empty(0, np.uint8)
        )

    def find_repetitions(self) -> dict[int, list[int]]:
        """Map each row that repeats the header to the position of each column below it."""
        if any(is_number(name) and not YEAR.fullmatch(name) for name in self.names):
            return {}  # names such as 0 and 1 also occur as values
        names = set(self.names)
        initials = [word.encode()[0] for name in names - {""} for word in (name, name.upper())]
        initials += [ord("#")] + [0] * any(map(is_number, names))  # 0 is a typed cell's initial
        rows = np.flatnonzero(match_initials(self.initials, initials))
        for j in self.columns[:MAX_FILTER_COLUMNS]:
            if not len(rows):
                break
            distinct, codes = self.get_cells(j).select(rows).factorize()
            rows = rows[np.array([_normalize_name(cell) in names for cell in distinct])[codes]]
        repetitions = {}
        ranks = np.argsort(sorted(range(len(self.names)), key=self.names.__getitem__))
        for row in rows.tolist():
            words = self._get_words(row)
            if sorted(words) == sorted(self.names):
                positions = sorted(zip(words, self.columns, strict=True))
                repetitions[row] = [positions[rank][1] for rank in ranks]
        return repetitions

    def check_other_headers(self, repetitions: dict[int, list[int]]) -> None:
        """Reject a row of other names that follows an empty row or shares a name."""
        rows = np.flatnonzero(self.initials >= ord("A"))
        for j in self.numeric[1:3]:
            if len(rows):
                rows = rows[self.get_cells(j).select(rows).get_initials() >= ord("A")]
        for row in rows[:MAX_CHECKED_ROWS].tolist():
            if row in repetitions or not MIN_TABLE_ROWS <= row < len(self.rows) - 1:
                continue
            words = self._get_words(row)
            is_names = len(set(words)) == len(words) and not any(
                is_numeric(word) or (is_missing(word) and word not in self.names) for word in words
            )
            follows_gap = self.rows[row] - self.rows[row - 1] > 1
            if is_names and (follows_gap or set(words) & set(self.names) - {""}):
                raise InputError(
                    f"Row {self.rows[row] + 1:,} is a second header, with other names "
                    f"({format_list(map(quote_text, words))}). Keep one table in the file, or set "
                    "the header row to read the last one."
                )

    def _get_words(self, row: int) -> list[str]:
        cells = self.grid.get_row(int(self.rows[row]))
        return [_normalize_name(cells[j]) if j < len(cells) else "" for j in self.columns]


def _normalize_name(cell: Cell) -> str:
    return format_cell(cell).removeprefix("# ").casefold()
