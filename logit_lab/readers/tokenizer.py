"""The one parser of delimited text. It finds cell boundaries with NumPy, and copies no cell."""

from dataclasses import dataclass

import numpy as np

from core.arrays import BoolArray, IndexArray
from logit_lab.limits import MAX_CELLS, LimitExceededError
from logit_lab.readers.cells import PADDING, TextCells
from logit_lab.readers.grid import Grid, check_table_size
from logit_lab.readers.options import GAPS, SPACES

NEWLINE, TAB, SPACE, BACKSLASH = b"\n\t \\"
CHUNK_BYTES = 2**18  # scanned at a time: few enough to stay in the CPU cache


@dataclass(frozen=True, eq=False)
class QuotedSpans:
    """The positions of each opening quotation mark, and of the mark that closes it."""

    opens: IndexArray
    closes: IndexArray  # the end of the text, for a mark that is never closed
    is_well_formed: BoolArray  # whether the closing mark ends a cell


def tokenize(
    text: bytes, separator: str, quote_style: str = "double", quote: bytes = b'"'
) -> tuple[Grid, QuotedSpans]:
    """`text` is UTF-8 with a newline after every row."""
    # NumPy asks for large memory pages, and so copies three times as fast as `bytes`.
    data = np.concatenate([np.frombuffer(text, np.uint8), np.zeros(PADDING + 1, np.uint8)])
    ends, ends_row = _find_boundaries(data[: len(text)], separator)
    has_quotes = quote_style != "none" and quote in text
    spans = QuotedSpans(np.empty(0, np.intp), np.empty(0, np.intp), ends_row[:0])
    if has_quotes:
        is_boundary = np.zeros(len(data), dtype=bool)
        is_boundary[ends] = True
        spans = _find_quoted_spans(data, is_boundary, ord(quote), quote_style == "backslash")
        is_outside = np.searchsorted(spans.opens, ends) == np.searchsorted(spans.closes, ends)
        is_outside[-2:] = True
        ends, ends_row = ends[is_outside], ends_row[is_outside]
    starts = np.empty_like(ends)
    starts[0] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    if separator in (SPACES, GAPS):  # a run of blanks is one separator
        is_kept = (starts < ends) | ends_row
        is_kept[-1] = True
        starts, ends, ends_row = starts[is_kept], ends[is_kept], ends_row[is_kept]
        starts, ends, ends_row = _drop_trailing_empty_cells(starts, ends, ends_row)
    if b" " in text and separator != SPACES:
        starts = np.minimum(_skip_spaces(data, starts, 1), ends)
        ends = np.maximum(_skip_spaces(data, ends - 1, -1) + 1, starts)
    if has_quotes:
        is_quoted = (
            (data[starts] == ord(quote)) & (data[ends - 1] == ord(quote)) & (ends - starts > 1)
        )
        starts, ends = starts + is_quoted, ends - is_quoted
    quote = quote if has_quotes else b""
    escaped_quote = quote and (b"\\" if quote_style == "backslash" else quote) + quote
    row_offsets = np.flatnonzero(np.append(True, ends_row))
    cells = TextCells(data, starts, ends, quote, escaped_quote)
    return Grid(cells, row_offsets, separator=separator), spans


def _find_boundaries(data: np.ndarray, separator: str) -> tuple[np.ndarray, BoolArray]:
    """Return where each cell ends, and whether at a newline. An empty cell follows the last row."""
    is_gap = _find_gaps(data, separator) if separator in (SPACES, GAPS) else None
    is_boundary, starts = np.empty(len(data), dtype=bool), range(0, len(data), CHUNK_BYTES)
    line_count = cell_count = 0
    for part in (slice(start, start + CHUNK_BYTES) for start in starts):
        line_count += int(np.count_nonzero(np.equal(data[part], NEWLINE, out=is_boundary[part])))
        is_boundary[part] |= data[part] == ord(separator) if is_gap is None else is_gap[part]
        cell_count += int(np.count_nonzero(is_boundary[part]))
    check_table_size(line_count, 1)
    if cell_count > MAX_CELLS:
        raise LimitExceededError(f"The table has more than the limit of {MAX_CELLS:,} cells.")
    ends, ends_row, offset = np.empty(cell_count + 1, np.int32), np.zeros(cell_count + 1, bool), 0
    for start in starts:
        positions = np.flatnonzero(is_boundary[start : start + CHUNK_BYTES]) + start
        cells = slice(offset, offset := offset + len(positions))
        ends[cells], ends_row[cells] = positions, data.take(positions) == NEWLINE
    ends[-1] = len(data)
    return ends, ends_row


def _find_gaps(data: np.ndarray, separator: str) -> BoolArray:
    is_blank = (data == SPACE) | (data == TAB)
    if separator == GAPS:
        is_blank &= np.roll(is_blank, 1) | np.roll(is_blank, -1) | (data == TAB)
    return np.asarray(is_blank)


def _drop_trailing_empty_cells(
    starts: np.ndarray, ends: np.ndarray, ends_row: BoolArray
) -> tuple[np.ndarray, np.ndarray, BoolArray]:
    """Blanks before a newline start no cell. An empty row keeps its one empty cell."""
    is_dropped = ends_row & (starts == ends) & np.append(False, ~ends_row[:-1])
    return starts[~is_dropped], ends[~is_dropped], (ends_row | np.roll(is_dropped, -1))[~is_dropped]


def _skip_spaces(data: np.ndarray, positions: np.ndarray, step: int) -> np.ndarray:
    """Move each position by `step` until it is off a space, for up to 100 spaces."""
    pending = np.flatnonzero(data.take(positions) == SPACE)
    positions = positions.copy() if len(pending) else positions
    for _ in range(100):
        if not len(pending):
            break
        positions[pending] += step
        pending = pending[data[positions[pending]] == SPACE]
    return positions


def _find_quoted_spans(
    data: np.ndarray, is_boundary: BoolArray, quote: int, uses_backslash: bool
) -> QuotedSpans:
    """As in RFC 4180, a mark opens a span only at the start of a cell, so 12" is ordinary text."""
    positions = np.flatnonzero(data == quote)
    if uses_backslash:
        positions = positions[data[positions - 1] != BACKSLASH]
    # An even run of marks is an escaped mark or an empty cell, and changes nothing.
    firsts = positions[np.diff(positions, prepend=-2) > 1]
    lasts = positions[np.diff(positions, append=len(data) + 1) > 1]
    is_odd = (lasts - firsts) % 2 == 0
    firsts, lasts = firsts[is_odd], lasts[is_odd]
    before, after = _skip_spaces(data, firsts - 1, -1), _skip_spaces(data, lasts + 1, 1)
    starts_cell = is_boundary[firsts - 1] | is_boundary[before] | (before < 0)
    ends_cell = is_boundary[lasts + 1] | is_boundary[after]
    # A run at the start of a cell toggles the state, and any other run leaves it outside a span.
    indices = np.arange(len(firsts))
    is_inside = (indices - np.maximum.accumulate(np.where(starts_cell, -1, indices))) % 2 == 1
    opening = np.flatnonzero(is_inside)
    closes = np.append(lasts, len(data) - PADDING - 1)[opening + 1]
    return QuotedSpans(firsts[opening], closes, np.append(ends_cell, False)[opening + 1])
