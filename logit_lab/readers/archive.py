"""Checks on a zipped workbook's XML, for what calamine does not report or cannot survive.

Calamine allocates a sheet's whole rectangle, so one far cell could exhaust the memory.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import MAX_UNPACKED_BYTES, InputError, LimitExceededError
from logit_lab.readers.grid import check_table_size

type CellRange = tuple[tuple[int, int], tuple[int, int]]
ZIP_SIGNATURE = b"PK\x03\x04"
XLSX_INDEX, ODS_CONTENT = "xl/workbook.xml", "content.xml"
# The reference of a cell that has content. A cell that is only formatted closes at once.
CELL_REFERENCE = rb""" r=["']([A-Z]{1,4})(\d{1,9})["'][^<>]*(?<!/)>"""
FILLED_CELL = re.compile(CELL_REFERENCE + rb"\s*<(?!/)")
UNCOMPUTED_FORMULA = re.compile(
    rb"""<c(?![^>]* t="str")[^>]*?"""
    + CELL_REFERENCE
    + rb"<f\b[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>"
)
CHUNK_BYTES = 2**22


def check_archive(content: bytes) -> None:
    """Reject a zip file that is too large or is not a workbook. Other content passes."""
    if not content.startswith(ZIP_SIGNATURE):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise LimitExceededError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB."
            )
        if ODS_CONTENT in names:  # calamine loads all of its sheets at once
            for table in archive.read(ODS_CONTENT).split(b"<table:table ")[1:]:
                row_count = column_count = 0
                for row, column, attributes in _iterate_ods_cells(table):
                    if b"value-type" in attributes:
                        row_count, column_count = row, max(column_count, column)
                check_table_size(row_count, column_count)
        elif not any(name.startswith("xl/") for name in names):
            raise InputError(
                f"The file is a zip archive of {format_list(map(quote_text, names), 3)}, not a "
                "workbook. Unpack it, and choose the table inside."
            )


def inspect_xlsx_sheet(content: bytes, sheet_name: str) -> list[tuple[int, int]]:
    """Check the sheet's size, and return the (row, column) of each formula with no stored value."""
    if not content.startswith(ZIP_SIGNATURE):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if XLSX_INDEX not in archive.namelist():
            return []
        xml = archive.read(_find_sheet_path(archive, sheet_name))
    row_count = column_count = 0
    for start in range(0, len(xml), CHUNK_BYTES):
        references = FILLED_CELL.findall(xml, start, start + CHUNK_BYTES + 200)
        row_count = max([row_count, *map(int, {digits for _, digits in references})])
        column_count = max([column_count, *map(_parse_column, {name for name, _ in references})])
        check_table_size(row_count, column_count)
    formulas = UNCOMPUTED_FORMULA.findall(xml) if b"<f" in xml else []
    return [(int(digits) - 1, _parse_column(letters) - 1) for letters, digits in formulas]


def _find_sheet_path(archive: zipfile.ZipFile, sheet_name: str) -> str:
    sheets = ElementTree.fromstring(archive.read(XLSX_INDEX)).iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[sheet_name]
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): each.attrib["Target"] for each in relationships}
    target = targets[{key.rpartition("}")[2]: value for key, value in attributes.items()}["id"]]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _parse_column(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * int(26**i) for i, letter in enumerate(reversed(letters)))


def find_ods_merged_ranges(content: bytes, sheet_index: int) -> list[CellRange] | None:
    """Return the ranges merged down a column, or None if `content` is not an ods file."""
    if not content.startswith(ZIP_SIGNATURE):
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if ODS_CONTENT not in archive.namelist():
            return None
        tables = archive.read(ODS_CONTENT).split(b"<table:table ")[1:]
    return [
        ((row - 1, column - 1), (row + int(span[1]) - 2, column - 1))
        for table in tables[sheet_index : sheet_index + 1]
        if b"rows-spanned" in table
        for row, column, attributes in _iterate_ods_cells(table)
        if (span := re.search(rb'rows-spanned="(\d{1,12})', attributes))
    ]


def _iterate_ods_cells(xml: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yield each cell tag's last row and column, from 1, and its attributes."""
    row = column = 0
    for tag in re.finditer(rb"<table:(?:covered-)?table-(row|cell)(?![\w-])([^>]*)>", xml):
        repetition = re.search(rb'-repeated="(\d{1,12})', tag[2])
        count = int(repetition[1]) if repetition else 1
        row, column = (row + count, 0) if tag[1] == b"row" else (row, column + count)
        if tag[1] == b"cell":
            yield row, column, tag[2]
