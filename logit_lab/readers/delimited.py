"""A text file as a grid: its separator and its quoting."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from logit_lab.formatting import quote_text
from logit_lab.limits import InputError
from logit_lab.readers.arff import is_arff, read_arff_grid
from logit_lab.readers.cells import Cell
from logit_lab.readers.encoding import convert_to_utf8
from logit_lab.readers.grid import Grid
from logit_lab.readers.numbers import is_number
from logit_lab.readers.options import GAPS, SEPARATORS, AmbiguousFileError, ReadOptions
from logit_lab.readers.tokenizer import NEWLINE, QuotedSpans, tokenize

OTHER_FORMATS = {
    "JSON": re.compile(rb'\s*(\[\s*[\[{]|\{\s*")'),
    "HTML or XML": re.compile(rb"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE),
}
SAMPLE_LINES = re.compile(rb"(?:[^\n]*\n){1,200}")
UNSPLIT_CELL = re.compile(r"[\t;|,]|  |^[0-9]+%? ")  # signs that a cell is really several


def read_text_grid(content: bytes, options: ReadOptions) -> Grid:
    text, encoding = convert_to_utf8(content, options.encoding)
    if b"\r" in text:
        text = _normalize_newlines(text)
    text = text if text.endswith(b"\n") else text + b"\n"
    for name, pattern in OTHER_FORMATS.items():
        if pattern.match(text):
            raise InputError(f"The file is {name}, not a table. Save it as CSV or xlsx.")
    if not (options.encoding or encoding.lower().startswith(("utf", "plain"))):
        encoding += " (a guess)"
    if is_arff(text):
        return replace(read_arff_grid(text), description=f"ARFF in {encoding} text")
    separator = options.separator or _find_separator(text)
    name = next((k for k, value in SEPARATORS.items() if value == separator), repr(separator))
    return replace(
        _tokenize_checked(text, separator, options.quotes),
        description=f"{encoding} text, {name}-separated",
        has_byte_order_mark=content.startswith("\ufeff".encode()),
    )


def _normalize_newlines(text: bytes) -> bytes:
    data = np.frombuffer(text, np.uint8)
    following = data.take(np.flatnonzero(data == ord("\r")) + 1, mode="clip")
    if (following == NEWLINE).all():
        return text.replace(b"\r", b"")  # in half the time of the general case
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _find_separator(text: bytes) -> str:
    """Return the separator that gives rows of one length, with the most numbers in them."""
    if declared := re.match(rb'"?sep=([ -~\t])', text, re.IGNORECASE):
        return declared[1].decode()
    lines = SAMPLE_LINES.match(text)
    sample = (lines[0] if lines else text)[:1_000_000].decode(errors="ignore").encode() + b"\n"
    scores = {
        separator: max(_score_separator(sample, separator, style) for style in _list_styles(sample))
        for separator in SEPARATORS.values()
        if separator.encode() in sample
    }
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _list_styles(text: bytes) -> list[str]:
    return ["double"] + ["backslash"] * (b'\\"' in text) + ["none"] * (b'"' in text)


def _score_separator(sample: bytes, separator: str, quote_style: str) -> float:
    grid, _ = tokenize(sample, separator, quote_style)
    rows = np.flatnonzero(grid.filled_counts)[-100:].tolist()
    if not len(rows):
        return 0
    sizes = Counter(size for row in rows for size in _measure_row(grid, row))
    regular_count = max((count for (_, size), count in sizes.items() if size > 1), default=0)
    cells = [cell for row in rows[-20:] for cell in grid.get_row(row)[:100] if cell]
    cleanliness = sum(_score_cell(cell, separator) for cell in cells) / (len(cells) or 1)
    prior = (0.8 if separator.isspace() and separator != "\t" else 1) * (
        0.7 if quote_style == "none" else 1
    )
    return regular_count / len(rows) * cleanliness * prior


def _measure_row(grid: Grid, row: int) -> list[tuple[str, int]]:
    return [("cells", int(grid.widths[row])), ("filled", int(grid.filled_counts[row]))]


def _score_cell(cell: Cell, separator: str) -> float:
    # "74," and, between gaps, "74 169" parse as numbers, but hold the real separator.
    if is_number(cell) and not (
        str(cell).endswith(",") or (separator == GAPS and " " in str(cell))
    ):
        return 1
    return 0.1 if UNSPLIT_CELL.search(str(cell)) else 0.6


def _tokenize_checked(text: bytes, separator: str, quote_style: str | None) -> Grid:
    grid, spans = tokenize(text, separator, quote_style or "double")
    if quote_style is None and b"\\" in text and b'\\"' in text:  # one byte is found much faster
        escaped_grid, escaped_spans = tokenize(text, separator, "backslash")
        if escaped_spans.is_well_formed.all():
            grid, spans = escaped_grid, escaped_spans
    if quote_style is None and b"'" in text and b'"' not in text:  # as Weka quotes a CSV file
        single_grid, single_spans = tokenize(text, separator, "backslash", b"'")
        if single_spans.is_well_formed.all() and single_grid.row_count == grid.row_count:
            return single_grid
    if len(spans.opens) and quote_style is None:
        _check_multiline_cells(text, separator, grid, spans)
    return grid


def _check_multiline_cells(text: bytes, separator: str, grid: Grid, spans: QuotedSpans) -> None:
    """A stray quotation mark would silently merge the rows after it into one cell."""
    newlines = np.flatnonzero(np.frombuffer(text, np.uint8) == NEWLINE)
    first_lines, last_lines = (np.searchsorted(newlines, p) for p in (spans.opens, spans.closes))
    if not len(multiline := np.flatnonzero(first_lines < last_lines)):
        return
    suspects = multiline[~spans.is_well_formed[multiline]]
    cause = "is never closed at the end of a cell"
    if not len(suspects):
        # Swallowed rows have the table's width. The lines of a real cell seldom all do.
        lines, _ = tokenize(text, separator, "none")
        width = np.bincount(grid.widths[grid.filled_counts > 0]).argmax()
        irregular_counts = np.append(
            0, np.cumsum((lines.widths < width) & (lines.filled_counts > 0))
        )
        is_suspect = (
            irregular_counts[last_lines[multiline] + 1] == irregular_counts[first_lines[multiline]]
        )
        is_long = last_lines[multiline] - first_lines[multiline] > 3
        suspects = multiline[is_suspect & (is_long | (2 * is_suspect.sum() >= len(multiline)))]
        cause = "encloses lines that look like rows"
    if len(suspects):
        start = spans.opens[suspects[0]]
        excerpt = text[start : start + 60].partition(b"\n")[0].decode(errors="ignore")
        raise AmbiguousFileError(
            f"The quotation mark in line {first_lines[suspects[0]] + 1:,}, at "
            f"{quote_text(excerpt)}, {cause}. Correct it, or set how quotes are read.",
            "quotes",
            {"Quotation marks are ordinary text": "none", "They enclose cells": "double"},
        )
