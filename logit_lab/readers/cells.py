"""Sequences of cells: slices of a text file, or the typed values of a workbook."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from core.arrays import BoolArray, IndexArray, Vector

PADDING = 32  # zero bytes after a text buffer, and so the longest cell that is read in bulk
MAX_EXACT_DIGITS = 15  # an integer this long, divided by a power of ten, is correctly rounded
POWERS_OF_TEN = 10.0 ** np.arange(PADDING)
WORD_MASKS = np.array([256**length - 1 for length in range(9)], "<u8")
CHUNK_SIZE = 65_536  # cells converted at a time: few enough to stay in the CPU cache


class Placeholder(Enum):
    UNCOMPUTED_FORMULA = "a formula with no stored value"


type Cell = str | float | bool | datetime.date | datetime.time | datetime.timedelta | Placeholder


def format_cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, Placeholder) else str(cell)


class Cells(Protocol):
    def __len__(self) -> int: ...

    def select(self, indices: IndexArray | BoolArray | slice) -> Self: ...

    def to_list(self) -> list[Cell]:
        """Strings are unquoted and stripped."""

    def factorize(self) -> tuple[list[Cell], IndexArray]:
        """Return the distinct cells, and each cell's index into them."""

    def convert_plain_numbers(self, decimal_mark: str) -> Vector:
        """Return the value of each cell that needs no interpretation, and NaN for the others."""

    def find_empty(self) -> BoolArray: ...

    def find_quoted(self) -> BoolArray: ...

    def get_initials(self) -> np.ndarray:
        """Return the first byte of each text cell in UTF-8, and 0 for any other cell."""


def match_initials(initials: np.ndarray, expected: Collection[int]) -> BoolArray:
    """`np.isin` for bytes, in a fifth of its time."""
    table = bytes(byte in expected for byte in range(256))
    return np.frombuffer(bytearray(initials).translate(table), dtype=bool)


def _factorize[T](values: Sequence[T]) -> tuple[list[T], IndexArray]:
    indices = {value: index for index, value in enumerate(dict.fromkeys(values))}
    return list(indices), np.fromiter(map(indices.__getitem__, values), np.intp, len(values))


@dataclass(frozen=True, eq=False)
class TypedCells:
    values: np.ndarray  # of objects

    def __len__(self) -> int:
        return len(self.values)

    def select(self, indices: IndexArray | BoolArray | slice) -> Self:
        return type(self)(self.values[indices])

    def to_list(self) -> list[Cell]:
        return list(self.values)

    def factorize(self) -> tuple[list[Cell], IndexArray]:
        distinct, codes = _factorize([(type(cell), cell) for cell in self.values])  # True == 1.0
        return [cell for _, cell in distinct], codes

    def convert_plain_numbers(self, decimal_mark: str) -> Vector:
        return np.array([c if type(c) is float else np.nan for c in self.values], dtype=float)

    def find_empty(self) -> BoolArray:
        return np.asarray(self.values == "")

    def find_quoted(self) -> BoolArray:
        return np.zeros(len(self), dtype=bool)

    def get_initials(self) -> np.ndarray:
        initials = (c.encode()[0] if c and type(c) is str else 0 for c in self.values)
        return np.fromiter(initials, np.uint8, len(self))


@dataclass(frozen=True, eq=False)
class TextCells:
    """Offsets into UTF-8 text. A million cells as Python strings would be ten times slower."""

    buffer: np.ndarray  # of bytes, followed by PADDING zeros
    starts: np.ndarray  # inside any quotation marks
    ends: np.ndarray
    quote: bytes  # the quotation mark; empty if quotes are not special
    escaped_quote: bytes

    def __len__(self) -> int:
        return len(self.starts)

    def select(self, indices: IndexArray | BoolArray | slice) -> Self:
        # `take` is faster, but would first copy a column that is a strided view.
        if isinstance(indices, slice) or indices.dtype == bool or not self.starts.flags.contiguous:
            return replace(self, starts=self.starts[indices], ends=self.ends[indices])
        return replace(self, starts=self.starts.take(indices), ends=self.ends.take(indices))

    def to_list(self) -> list[Cell]:
        return list(map(self._decode, self._slice_bytes()))

    def factorize(self) -> tuple[list[Cell], IndexArray]:
        max_length = (lengths := self.ends - self.starts).max(initial=0)
        if len(self) and max_length <= 1:  # as with 0 and 1: no hashing
            initials = self.get_initials()
            present = np.flatnonzero(np.bincount(initials))
            distinct = [bytes([byte]).strip(b"\0") for byte in present]
            codes = np.searchsorted(present, np.arange(256)).take(initials)
        elif len(self) > 1_000 and max_length <= 8:  # each cell is one integer
            words = np.ndarray(len(self.buffer) - 8, "<u8", self.buffer, strides=(1,))
            keys = words[self.starts] & WORD_MASKS[lengths]
            unique_keys = np.unique(keys)
            distinct, codes = unique_keys.view("S8").tolist(), np.searchsorted(unique_keys, keys)
        else:
            distinct, codes = _factorize(self._slice_bytes())
        return list(map(self._decode, distinct)), codes

    def convert_plain_numbers(self, decimal_mark: str) -> Vector:
        values = np.empty(len(self))
        for start in range(0, len(self), CHUNK_SIZE):
            chunk = slice(start, start + CHUNK_SIZE)
            values[chunk] = _convert_decimals(self.select(chunk)._pad_cells(), ord(decimal_mark))
        return values

    def find_empty(self) -> BoolArray:
        return np.asarray(self.starts == self.ends)

    def find_quoted(self) -> BoolArray:
        return np.asarray(self.buffer.view("S1")[self.starts - 1] == (self.quote or b"\1"))

    def get_initials(self) -> np.ndarray:
        return self._initials

    @cached_property
    def _initials(self) -> np.ndarray:
        initials = np.empty(len(self), np.uint8)
        for start in range(0, len(self), CHUNK_SIZE):  # `take` copies its indices to 64 bits
            chunk = slice(start, start + CHUNK_SIZE)
            starts = self.starts[chunk].astype(np.intp)
            initials[chunk] = self.buffer.take(starts) * (starts < self.ends[chunk])
        return initials

    def _slice_bytes(self) -> list[bytes]:
        if len(self) > 100 and (self.ends - self.starts).max() < PADDING:
            rows = self._pad_cells().T.copy()
            return list(rows.view(f"S{rows.shape[1]}")[:, 0].tolist())
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        view = self.buffer.data
        return [view[start:end].tobytes() for start, end in bounds]

    def _decode(self, cell: bytes) -> str:
        return cell.replace(self.escaped_quote, self.quote).decode().strip()

    def _pad_cells(self) -> np.ndarray:
        """Return bytes (position, cell), padded with zeros. A cell that is too long is empty."""
        starts = self.starts.astype(np.intp)
        lengths = self.ends - starts
        if lengths.max() >= PADDING:
            lengths[lengths >= PADDING] = 0
        lengths = lengths.astype(np.uint8)
        width = max(2, (int(lengths.max()) + 1) // 2 * 2)
        size = 8 if width <= 8 else 16 if width <= 16 else width  # NumPy copies these sizes fastest
        windows = np.ndarray(len(self.buffer) - size, f"V{size}", self.buffer, strides=(1,))
        rows = windows[starts].view(np.uint8).reshape(-1, size)
        padded = rows.T[:width].copy()
        padded *= (np.arange(width, dtype=np.uint8)[:, None] < lengths).view(np.uint8)
        return np.asarray(padded)


def _convert_decimals(padded: np.ndarray, decimal_mark: int) -> Vector:
    """Convert each column of bytes that is an optional minus sign, digits and at most one mark."""
    digits = padded - np.uint8(ord("0"))
    # As bytes, these need no conversion in the arithmetic below.
    is_digit, is_mark, is_used = (
        mask.view(np.uint8) for mask in (digits < 10, padded == decimal_mark, padded != 0)
    )
    digit_counts, mark_counts, lengths = (
        mask.sum(axis=0, dtype=np.uint8) for mask in (is_digit, is_mark, is_used)
    )
    is_negative = padded[0] == ord("-")
    is_plain = (digit_counts + mark_counts + is_negative == lengths) & (mark_counts < 2)
    is_plain &= digit_counts > 0
    # Horner's rule, merging neighbors in ever wider types. A position with no digit is × 1 + 0.
    factors, digits = is_digit * np.uint8(9) + np.uint8(1), digits * is_digit
    for dtype in (np.uint8, np.uint16, np.uint32, float, float)[: (len(digits) - 1).bit_length()]:
        factors, digits = factors.astype(dtype, copy=False), digits.astype(dtype, copy=False)
        end = len(digits) // 2 * 2
        digits[:end:2] *= factors[1::2]
        digits[:end:2] += digits[1::2]
        factors[:end:2] *= factors[1::2]
        factors, digits = factors[::2], digits[::2]
    positions = np.arange(1, len(padded) + 1, dtype=np.uint8)[:, None]
    decimals = (lengths - (is_mark * positions).max(axis=0)) * (mark_counts > 0)
    values = digits[0] / POWERS_OF_TEN.take(decimals)
    values *= 1 - 2 * is_negative.view(np.int8)
    if (is_long := is_plain & (digit_counts > MAX_EXACT_DIGITS)).any():
        long_cells = np.where(
            is_mark[:, is_long] > 0, np.uint8(ord(".")), padded[:, is_long]
        ).T.copy()
        values[is_long] = long_cells.view(f"S{len(padded)}")[:, 0].astype(float)
    values[~is_plain] = np.nan
    return np.asarray(values)
