"""A column of names as 0/1 features: one for each level but the reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import IndexArray, Matrix

MAX_LEVELS = 100


@dataclass(frozen=True)
class Category:
    name: str
    levels: tuple[str, ...]  # the reference first
    start: int  # the index of its first 0/1 feature

    @property
    def indices(self) -> range:
        return range(self.start, self.start + len(self.levels) - 1)

    def format_feature_names(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]]

    def encode_levels(self, codes: IndexArray) -> Matrix:
        """From indices into `levels` (m,) to the features (level count − 1, m)."""
        return (codes == np.arange(1, len(self.levels))[:, None]).astype(float)

    def decode_levels(self, X: Matrix) -> IndexArray:
        """From all the features (m, n) to indices into `levels`."""
        return np.asarray((X[:, self.indices] > 0.5) @ np.arange(1, len(self.levels)))


def collect_indicators(categories: Sequence[Category]) -> frozenset[int]:
    return frozenset(j for category in categories for j in category.indices)


def split_for_sorting(text: str) -> list[str]:
    """The key of natural order: letter case is ignored, and 2 comes before 10."""
    return [p.zfill(30) if p.isdigit() else p for p in re.split(r"(\d+)", text.casefold())]


def find_level_count_problem(level_count: int, row_count: int) -> str:
    """Return why a column cannot be a category, or "" if it can."""
    if level_count < 2:
        return "has only one value"
    if level_count > 0.8 * row_count:
        return f"looks like an identifier: {level_count:,} different values in {row_count:,} rows"
    if level_count > MAX_LEVELS:
        return f"has {level_count:,} different values, and a category may have {MAX_LEVELS}"
    return ""
