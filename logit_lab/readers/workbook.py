"""A sheet of an xlsx, xls or ods workbook as a grid of typed cells."""

import io
import zipfile
import zlib
from dataclasses import replace
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.progress import report_progress
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import InputError, LimitExceededError
from logit_lab.readers.archive import (
    check_archive,
    find_ods_merged_ranges,
    inspect_xlsx_sheet,
)
from logit_lab.readers.cells import Placeholder, TypedCells
from logit_lab.readers.grid import Grid, check_table_size
from logit_lab.readers.options import SheetError

DAMAGED_MESSAGE = "The workbook is damaged, or protected by a password. Save it again."
MIN_TABLE_NUMBERS = 10  # a sheet with fewer numbers may be a cover page


def read_workbook_grid(content: bytes, sheet_name: str | None) -> Grid:
    """Read the named sheet, or else the first visible one that holds a table of numbers."""
    try:
        check_archive(content)
        return _choose_sheet(content, sheet_name)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ParseError,
        KeyError,
        RuntimeError,
    ) as error:
        raise InputError(DAMAGED_MESSAGE) from error
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # how calamine's Rust reports some damage
            raise InputError(DAMAGED_MESSAGE) from error
        raise


def _choose_sheet(content: bytes, sheet_name: str | None) -> Grid:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = tuple(each.name for each in sheets)
    listed_names = format_list(map(quote_text, names))
    if sheet_name is not None and sheet_name not in names:
        raise SheetError(f"There is no sheet {quote_text(sheet_name)}, only {listed_names}.", names)
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    grids, errors = [], []
    for name in [sheet_name] if sheet_name is not None else visible or names:
        try:
            grids.append(_read_sheet(content, book, name))
        except LimitExceededError as error:
            errors.append(f"Sheet {quote_text(name)}: {error}")
            continue
        head = grids[-1].cells.select(slice(20_000)).to_list()
        if sum(isinstance(cell, float | Placeholder) for cell in head) >= MIN_TABLE_NUMBERS:
            grids = grids[-1:]
            break
    else:
        if errors:
            raise SheetError(errors[0], names)
    grid = max(grids, key=lambda each: each.filled_counts.sum(), default=None)
    if grid is None or not grid.filled_counts.any():
        raise SheetError(f"The {grid.description if grid else 'workbook'} is empty.", names)
    is_choice = len(names) > 1 and sheet_name is None
    notes = [f"The workbook's sheets are {listed_names}."] * is_choice + errors
    return replace(grid, sheets=names, notes=notes)


def _read_sheet(content: bytes, book: CalamineWorkbook, name: str) -> Grid:
    uncomputed_positions = inspect_xlsx_sheet(content, name)
    ods_ranges = find_ods_merged_ranges(content, book.sheet_names.index(name))
    sheet = book.get_sheet_by_name(name, load_merged_cells=ods_ranges is None)
    (top, left), last = sheet.start or (0, 0), sheet.end or (0, 0)
    height, width = np.max([last, *uncomputed_positions], axis=0) + 1
    check_table_size(int(height), int(width))
    values = np.full((height, width), "", dtype=object)
    for index, row in enumerate(sheet.to_python(), start=top):
        if index % 10_000 == 0:
            report_progress(index / height)
        values[index, left : left + len(row)] = [
            cell.strip() if type(cell) is str else float(cell) if type(cell) is int else cell
            for cell in row
        ]
    for position in uncomputed_positions:
        values[position] = Placeholder.UNCOMPUTED_FORMULA
    # A merged cell applies to each row that it spans. Across columns it is a title, and stays one.
    for (first_row, column), (last_row, _) in (
        sheet.merged_cell_ranges if ods_ranges is None else ods_ranges
    ) or ():
        if first_row < height and column < width:
            values[first_row : last_row + 1, column] = values[first_row, column]
    cells = TypedCells(np.append(values.ravel(), np.array([""], dtype=object)))
    return Grid(cells, np.arange(height + 1) * width, f"sheet {quote_text(name)}")
