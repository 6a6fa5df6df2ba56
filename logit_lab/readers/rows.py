"""The record of which rows are used, and why each other row is skipped."""

from dataclasses import dataclass

import numpy as np

from core.arrays import BoolArray, IndexArray
from logit_lab.formatting import format_count, format_list


@dataclass(frozen=True, eq=False)
class SkippedRows:
    row_numbers: IndexArray  # from 1
    reason: str
    is_warning: bool = False  # whether the user should be told without asking

    def __str__(self) -> str:
        count = len(self.row_numbers)
        numbers = f"row{'s' * (count > 1)} {format_list(self.row_numbers[:7].tolist())}"
        return f"Skipped {format_count(count, 'row')}: {self.reason} ({numbers})."

    def format_ranges(self) -> str:
        """Every row number, with runs as ranges: 3, 7–12, 15."""
        breaks = np.flatnonzero(np.diff(self.row_numbers) > 1)
        firsts = self.row_numbers[np.append(0, breaks + 1)].tolist()
        lasts = self.row_numbers[np.append(breaks, -1)].tolist()
        return ", ".join(
            f"{a}" if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True)
        )


class RowFilter:
    """The rows still in use, and why the others are not."""

    def __init__(self, row_numbers: IndexArray) -> None:
        self.row_numbers = row_numbers
        self.is_used = np.ones(len(row_numbers), dtype=bool)
        self.skipped: list[SkippedRows] = []

    def skip(
        self, rows: BoolArray | IndexArray | list[int], reason: str, is_warning: bool = False
    ) -> None:
        if isinstance(rows, np.ndarray) and rows.dtype == bool and not rows.any():
            return
        mask = np.zeros(len(self.is_used), dtype=bool)
        mask[rows] = True
        if (mask := mask & self.is_used).any():
            self.skipped.append(SkippedRows(self.row_numbers[mask], reason, is_warning))
            self.is_used &= ~mask
