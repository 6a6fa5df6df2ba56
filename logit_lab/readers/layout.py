"""A grid's layout: its header, its first data row, and its columns' names and types."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from logit_lab.limits import InputError
from logit_lab.readers.body import YEAR, Body, ColumnType, Row, is_numeric, pad_list
from logit_lab.readers.cells import format_cell
from logit_lab.readers.grid import Grid, check_table_size
from logit_lab.readers.header import align_names, find_header
from logit_lab.readers.options import ReadOptions

SAMPLE_ROWS, SAMPLE_CELLS = 300, 30_000


@dataclass(frozen=True)
class Layout:
    header_index: int | None
    first_data_index: int
    names: list[str]  # one for each column; empty where the header has none
    types: list[ColumnType]
    is_always_filled: list[bool]  # for each column, in the sampled rows


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    start = grid.first_data_index
    indices = grid.get_filled_rows(start)[:SAMPLE_ROWS]
    if not len(indices):
        raise InputError("The file is empty.")
    if not 0 <= (options.header or 0) <= grid.row_count:
        raise InputError(
            f"The header cannot be row {options.header}: the file has {grid.row_count:,} rows."
        )
    check_table_size(0, int(np.median(grid.filled_counts[indices])))
    indices = indices[: max(30, SAMPLE_CELLS // int(np.median(grid.widths[indices])))]
    rows = {index: grid.get_row(index) for index in indices.tolist()}
    rows = _truncate_at_second_header(rows)
    body = Body([row for i, row in rows.items() if i >= (options.header or 0)] or [*rows.values()])
    check_table_size(grid.row_count, body.width)

    header_index = options.header - 1 if options.header else None
    if options.header is None and not grid.declared_names:
        header_index = find_header(rows, body)
    names = list(grid.declared_names)
    if header_index is not None:
        names, start = align_names(grid, header_index, body, options.row_names), header_index + 1
    elif not names:
        start = next((i for i, row in rows.items() if body.resembles(row)), start)
    width = max(body.width, len(names))
    check_table_size(0, width)
    return Layout(
        header_index,
        start,
        pad_list(names, width, ""),
        pad_list(body.types, width, ColumnType.EMPTY),
        pad_list([all(cell != "" for cell in column) for column in body.columns], width, False),
    )


def _truncate_at_second_header(rows: dict[int, Row]) -> dict[int, Row]:
    """Rows below a header with reordered or added names say nothing about the first columns."""
    headers: list[Row] = []  # the rows of names above the first data row
    has_data = False
    for position, row in enumerate(rows.values()):
        names = [cell for cell in row if cell != ""]
        if any(is_numeric(cell) and not YEAR.fullmatch(format_cell(cell)) for cell in names):
            has_data = bool(headers)
        elif len(set(names)) == len(names) > 1:
            if not has_data:
                headers = [*headers[-2:], row]
            elif any(row != other and _is_same_header(row, other) for other in headers):
                return dict(islice(rows.items(), position))
    return rows


def _is_same_header(row: Row, other: Row) -> bool:
    """Whether the names of one row include those of the other."""
    names, other_names = ({format_cell(c).casefold() for c in r if c != ""} for r in (row, other))
    return names <= other_names or other_names <= names
