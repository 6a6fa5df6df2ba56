"""A file's rows of cells, before anything is known about its header."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import IndexArray
from logit_lab.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, LimitExceededError
from logit_lab.readers.cells import Cell, Cells

TOO_MANY_ROWS = f"The table has more than the limit of {MAX_ROWS:,} rows."


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells  # row by row, and then one empty cell that stands for any absent one
    row_offsets: IndexArray  # row i is cells[row_offsets[i] : row_offsets[i + 1]]
    description: str = ""
    sheets: tuple[str, ...] = ()
    separator: str | None = None  # None for a workbook, whose cells cannot shift
    declared_names: tuple[str, ...] = ()  # of the columns, where the format has no header row
    first_data_index: int = 0  # the row after those declarations
    has_byte_order_mark: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def row_count(self) -> int:
        return len(self.row_offsets) - 1

    @cached_property
    def widths(self) -> IndexArray:
        return np.diff(self.row_offsets)

    @cached_property
    def filled_counts(self) -> IndexArray:
        """The number of nonempty cells in each row."""
        empty_indices = np.flatnonzero(self.cells.find_empty()[:-1])
        counts = self.widths.copy() if len(empty_indices) else self.widths
        np.subtract.at(counts, np.searchsorted(self.row_offsets, empty_indices, "right") - 1, 1)
        return counts

    @cached_property
    def filled_rows(self) -> IndexArray:
        return np.flatnonzero(self.filled_counts > 0)

    def get_filled_rows(self, start: int) -> IndexArray:
        return self.filled_rows[np.searchsorted(self.filled_rows, start) :]

    def get_row(self, index: int) -> list[Cell]:
        start, end = self.row_offsets[index : index + 2]
        return self.cells.select(slice(start, min(end, start + 2 * MAX_COLUMNS))).to_list()


def check_table_size(line_count: int, column_count: int) -> None:
    """`line_count` may include titles and an empty line after each row."""
    if column_count > MAX_COLUMNS:
        raise LimitExceededError(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")
    if line_count > 2 * MAX_ROWS + 1_000:
        raise LimitExceededError(TOO_MANY_ROWS)
    if line_count * column_count > MAX_CELLS:
        raise LimitExceededError(
            f"The table spans {line_count:,} rows by {column_count:,} columns, past the limit of "
            f"{MAX_CELLS:,} cells. Remove the columns and stray cells that you do not need."
        )
