"""A file, read as far as named columns of typed cells."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.arrays import IndexArray
from core.progress import report_progress
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import MAX_ROWS, InputError, LimitExceededError, check_file_size
from logit_lab.readers.archive import ZIP_SIGNATURE
from logit_lab.readers.cells import Cells, format_cell
from logit_lab.readers.delimited import read_text_grid
from logit_lab.readers.grid import TOO_MANY_ROWS, Grid
from logit_lab.readers.layout import Layout, find_layout
from logit_lab.readers.matcher import RowMatcher
from logit_lab.readers.numeric_column import NumericColumn, find_file_marks, read_numeric_column
from logit_lab.readers.options import ReadOptions
from logit_lab.readers.rows import SkippedRows

WORKBOOK_SIGNATURES = ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0"  # xlsx or ods, and xls
SIGNATURES = {b"\x1f\x8b": "a gzip archive", b"%PDF": "a PDF", b"PAR1": "a Parquet file"}
# The apostrophe that Download CSV adds.
ESCAPED_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?='*\s*[=+\-@])")


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    grid: Grid
    layout: Layout
    options: ReadOptions
    matcher: RowMatcher
    column_indices: dict[str, int]
    _numeric_columns: dict[str, NumericColumn] = field(default_factory=dict, repr=False)

    @cached_property
    def row_numbers(self) -> IndexArray:
        """Of the rows that `get_cells` returns, from 1."""
        rows = self.matcher.filter
        return rows.row_numbers[rows.is_used] if self.skipped else rows.row_numbers

    @property
    def skipped(self) -> list[SkippedRows]:
        """The rows that no choice of columns can use."""
        return self.matcher.filter.skipped

    @cached_property
    def is_own_export(self) -> bool:
        """Whether Download CSV wrote it: it has a byte order mark, and quotes only on text."""
        if not self.grid.has_byte_order_mark or self.layout.header_index != 0:
            return False
        *features, label = (self.get_cells(name).find_quoted() for name in self.column_indices)
        return bool(features) and bool(label.all()) and not np.any(features)

    def get_cells(self, name: str) -> Cells:
        cells = self.matcher.get_cells(self.column_indices[name])
        return cells.select(self.matcher.filter.is_used) if self.skipped else cells

    def read_numbers(self, name: str) -> NumericColumn:
        if name not in self._numeric_columns:
            self._numeric_columns[name] = self.convert_to_numbers(self.get_cells(name))
        return self._numeric_columns[name]

    def convert_to_numbers(self, cells: Cells) -> NumericColumn:
        decimal_mark = "." if self.is_own_export else self.options.decimal
        return read_numeric_column(
            cells, decimal_mark, self.grid.separator, lambda: self._file_marks
        )

    @cached_property
    def _file_marks(self) -> set[str]:
        return find_file_marks(map(self.get_cells, list(self.column_indices)[:50]))

    def resolve_name(self, requested: str) -> str:
        """Return the column that a user means, whatever the letter case, padding or underscores."""
        if requested in self.column_indices:
            return requested
        matches = [
            n for n in self.column_indices if _normalize_name(n) == _normalize_name(requested)
        ]
        if len(matches) == 1:
            return matches[0]
        names = format_list(map(quote_text, self.column_indices), 15)
        raise InputError(
            f"There is no column {quote_text(requested)}. The columns are {names}. "
            f"{self.format_description()}"
        )

    def find_header_row(self, names: list[str]) -> int | None:
        """Return the number of the first row near the top that holds all of `names`."""
        expected = set(map(_normalize_name, names))
        for index in range(min(self.layout.first_data_index + 5, self.grid.row_count)):
            if expected <= {_normalize_name(format_cell(c)) for c in self.grid.get_row(index)}:
                return index + 1
        return None

    def format_description(self) -> str:
        index = self.layout.header_index
        header = "no header" if index is None else f"header in row {index + 1}"
        return (
            f"Read as {self.grid.description}{'' if self.grid.declared_names else f', {header}'}."
        )


def read_table(content: bytes, title: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    check_file_size(len(content))
    if not content:
        raise InputError("The file is empty.")
    for signature, description in SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(f"The file is {description}. Save its table as CSV or xlsx.")
    if content.startswith(WORKBOOK_SIGNATURES):
        # Imported here, as Pyodide's Python has no lazy imports.
        from logit_lab.readers.workbook import read_workbook_grid

        grid = read_workbook_grid(content, options.sheet)
    else:
        grid = read_text_grid(content, options)
    report_progress()
    layout = find_layout(grid, options)
    row_count = len(grid.get_filled_rows(layout.first_data_index))
    if row_count > MAX_ROWS:
        raise LimitExceededError(TOO_MANY_ROWS)
    if not row_count or not (
        any(layout.names) or any(layout.is_always_filled) or len(set(layout.types)) > 1
    ):
        raise InputError("The file has no rows of data.")
    matcher = RowMatcher(grid, layout)
    if not matcher.filter.is_used.any():
        raise InputError(f"No row is usable. {matcher.filter.skipped[0]}")
    return Table(title, grid, layout, options, matcher, _name_columns(layout, matcher.columns))


def _name_columns(layout: Layout, columns: list[int]) -> dict[str, int]:
    """Give each column a distinct name."""
    # Doubled separators leave a gap after every column. A single gap is a column, and is counted.
    stride = min((b - a for a, b in pairwise(columns)), default=1)
    indices: dict[str, int] = {}
    for j in columns:
        name = " ".join(ESCAPED_FORMULA.sub("", layout.names[j]).split())
        unique_name = name = name or f"column {(j - columns[0]) // stride + 1}"
        copy_number = 1
        while unique_name in indices:
            copy_number += 1
            unique_name = f"{name} ({copy_number})"
        indices[unique_name] = j
    return indices


def _normalize_name(name: str) -> str:
    return " ".join(name.lstrip("#").replace("_", " ").split()).casefold()
