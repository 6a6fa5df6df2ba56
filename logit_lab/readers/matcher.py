"""Matches each row below the header to the columns, or skips it with a reason."""

import numpy as np

from core.arrays import IndexArray
from logit_lab.readers.body import COMMENT_MARKS, ColumnType, is_comment
from logit_lab.readers.cells import Cells, match_initials
from logit_lab.readers.grid import Grid
from logit_lab.readers.layout import Layout
from logit_lab.readers.numbers import is_number
from logit_lab.readers.options import GAPS, SPACES
from logit_lab.readers.repeated_headers import HeaderSearch
from logit_lab.readers.rows import RowFilter
from logit_lab.readers.summaries import find_summary_rows

COMMENT_INITIALS = [ord(mark[0]) for mark in COMMENT_MARKS]
MAX_RECENT_COLUMNS = 3


class RowMatcher:
    """Maps each (row, column) of the table to a cell of the grid."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.rows = rows = grid.get_filled_rows(layout.first_data_index)
        is_contiguous = rows[-1] - rows[0] == len(rows) - 1
        selected = slice(rows[0], rows[-1] + 1) if is_contiguous else rows  # a slice copies nothing
        self.offsets, self.widths = grid.row_offsets[selected], grid.widths[selected]
        is_regular = is_contiguous and np.ptp(self.widths) == 0
        self._recent_columns: dict[int, Cells] = {}
        self._stride = int(self.widths[0]) if is_regular else 0
        self.filter = RowFilter(self.rows + 1)
        self.columns = [
            j
            for j, name in enumerate(layout.names)
            if name or layout.types[j] is not ColumnType.EMPTY
        ]
        self.realigned_rows = self.rows[:0]  # whose cells are not at their columns' positions
        self.realigned_cells = np.empty((0, len(self.columns)), dtype=np.intp)
        self._match_repeated_headers()
        self._skip_comments()
        self._match_long_rows()
        self._skip_short_rows()
        self._skip_summaries()

    def get_cells(self, j: int) -> Cells:
        """Return column j, skipped rows included."""
        if j not in self._recent_columns:
            kept = list(self._recent_columns.items())[1 - MAX_RECENT_COLUMNS :]
            self._recent_columns = dict([*kept, (j, self.grid.cells.select(self._locate(j)))])
        return self._recent_columns[j]

    def _locate(self, j: int) -> IndexArray | slice:
        if not len(self.realigned_rows) and self._stride > j:  # a view, with no copy
            return slice(self.offsets[0] + j, self.offsets[-1] + j + 1, self._stride)
        indices = self.offsets + j
        indices[self.widths <= j] = len(self.grid.cells) - 1
        indices[self.realigned_rows] = self.realigned_cells[:, self.columns.index(j)]
        return indices

    def _realign(self, rows: IndexArray, cell_indices: IndexArray) -> None:
        self._recent_columns.clear()
        self.realigned_rows = np.append(self.realigned_rows, rows)
        self.realigned_cells = np.vstack([self.realigned_cells, cell_indices])

    def _match_repeated_headers(self) -> None:
        """Concatenated files repeat the header, possibly with the columns in another order."""
        if self.layout.header_index is None:
            return
        search = HeaderSearch(self.grid, self.layout, self.rows, self.columns, self.get_cells)
        repetitions = search.find_repetitions()
        search.check_other_headers(repetitions)
        if any(positions != self.columns for positions in repetitions.values()):
            rows = np.arange(min(repetitions), len(self.rows))
            sections = np.searchsorted(list(repetitions), rows, "right") - 1
            positions = np.array(list(repetitions.values()), dtype=np.intp)[sections]
            is_reordered = (positions != self.columns).any(axis=1)
            rows, positions = rows[is_reordered], positions[is_reordered]
            indices = self.offsets[rows, None] + positions
            self._realign(rows, np.where(positions < self.widths[rows, None], indices, -1))
        self.filter.skip(list(repetitions), "the header again")

    def _skip_comments(self) -> None:
        """A row that starts with # is data if it has every column and the first one holds text."""
        firsts = self.grid.cells.select(self.offsets) if self.columns[0] else self.get_cells(0)
        rows = np.flatnonzero(match_initials(firsts.get_initials(), COMMENT_INITIALS))
        cells = firsts.select(rows).to_list()
        is_marked = np.array([is_comment([cell]) for cell in cells], dtype=bool)
        is_complete = self.widths[rows] == len(self.layout.names)
        is_complete &= self.grid.filled_counts[self.rows[rows]] > 1
        self.filter.skip(rows[is_marked & ~is_complete], "a comment")
        if 2 * len(rows) >= len(self.rows):  # numbered items, such as #12, fill the column
            return
        if self.layout.types[0] is not ColumnType.NUMBER:
            is_marked &= np.array([str(c).lstrip("#/%").startswith(" ") for c in cells], dtype=bool)
        self.filter.skip(rows[is_marked], "commented out; remove the mark if it is data", True)

    def _match_long_rows(self) -> None:
        """An extra separator shifts cells, so its row is kept only if the extra cells are empty."""
        layout, grid, end = self.layout, self.grid, self.columns[-1] + 1
        is_long = self.widths > len(layout.names)
        if end < len(layout.names) and grid.separator:  # a shift fills the next, unnamed column
            rows = np.flatnonzero(self.widths > end)
            is_long[rows] |= ~grid.cells.select(self.offsets[rows] + end).find_empty()
        if not len(rows := np.flatnonzero(is_long)):
            return
        filled_indices = np.flatnonzero(~grid.cells.find_empty())
        firsts = np.searchsorted(filled_indices, self.offsets[rows])
        counts = grid.filled_counts[self.rows[rows]]
        last_positions = filled_indices[firsts + counts - 1] - self.offsets[rows]
        is_padded = (last_positions < end) & layout.is_always_filled[end - 1]
        is_doubled = ~is_padded & (counts == len(self.columns))
        is_doubled &= all(layout.is_always_filled[j] for j in self.columns)
        is_doubled &= ~np.isin(rows, self.realigned_rows)
        positions = firsts[is_doubled, None] + np.arange(len(self.columns))
        self._realign(rows[is_doubled], filled_indices[positions])
        reason = "more cells than the table has columns, as when a cell holds the separator"
        self.filter.skip(rows[~is_padded & ~is_doubled], reason, True)

    def _skip_short_rows(self) -> None:
        """Only trailing text may be omitted. Between blanks, any cell could be the absent one."""
        layout, grid = self.layout, self.grid
        usual_width = self._stride or int(np.bincount(self.widths).argmax())
        required = [
            j + 1
            for j in self.columns
            if layout.types[j] is ColumnType.NUMBER or grid.separator in (SPACES, GAPS)
        ]
        is_shifted = self.widths < min(usual_width, max([2, *required]))
        numeric_columns = [j for j in self.columns if layout.types[j] is ColumnType.NUMBER]
        rows = np.flatnonzero(~is_shifted & (self.widths < usual_width))
        if numeric_columns and len(rows):
            # Any earlier omission moves text, or an empty cell, into the last numeric column.
            cells = self.get_cells(numeric_columns[-1]).select(rows)
            is_other = np.isnan(cells.convert_plain_numbers("."))
            distinct, codes = cells.select(is_other).factorize()
            is_text = np.array([not is_number(cell) for cell in distinct], dtype=bool)
            is_shifted[rows[is_other]] = is_text[codes]
        self.filter.skip(is_shifted, "fewer cells than the table has columns", True)

    def _skip_summaries(self) -> None:
        """A Total to the right of the last named column is a note beside a data row."""
        named = [j for j in self.columns if self.layout.names[j]] or self.columns
        types = {j: self.layout.types[j] for j in self.columns if j <= named[-1]}
        rows = find_summary_rows(self.get_cells, types)
        self.filter.skip(rows, "a total or an average, not an example", True)
