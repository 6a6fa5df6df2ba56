"""Labeled points with their names, wherever they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import IndexArray, Matrix, Vector
from core.categories import Category, collect_indicators
from core.metrics import compute_confusion_matrix
from core.terms import format_feature_symbols
from core.weighting import select_weights
from logit_lab.formatting import format_list, quote_text

type AxisLimits = tuple[float, ...]  # left, right, bottom, top
WEIGHT_SUFFIX = " (row weight)"  # marks that column in a downloaded table, so that it reads back
CLASS_ROW_SPACING = 0.05  # between the classes' rows of points, under a one-feature plot


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Matrix  # (m, n)
    y: IndexArray  # indices into `classes`
    features: tuple[str, ...]
    label: str
    classes: tuple[str, ...]
    title: str
    fixed_ranges: tuple[float, ...] | None = None  # `feature_ranges`, held still while drawing
    categories: tuple[Category, ...] = ()  # the groups of 0/1 features that stand for text
    weights: Vector | None = None  # of the rows, all above 0
    weight_name: str = ""

    @property
    def is_wide(self) -> bool:
        """Whether it has more features than a plot has axes."""
        return len(self.features) > 2

    @cached_property
    def indicators(self) -> frozenset[int]:
        return collect_indicators(self.categories)

    def list_columns(self) -> list[tuple[str, int, Category | None]]:
        """Return each column of the table: its name, its first feature, and its category."""
        starts = {category.start: category for category in self.categories}
        return [
            (starts[j].name if j in starts else name, j, starts.get(j))
            for j, name in enumerate(self.features)
            if j in starts or j not in self.indicators
        ]

    @cached_property
    def feature_ranges(self) -> tuple[float, ...]:
        """The low and the high end of each feature's axis."""
        if self.fixed_ranges:
            return self.fixed_ranges
        ranges: list[float] = []
        for column in self.X.T:
            low, high = (float(column.min()), float(column.max())) if len(column) else (-4.0, 4.0)
            margin = 0.07 * (high - low) or max(1.0, 0.07 * abs(low))
            ranges += [low - margin, high + margin]
        return tuple(ranges)

    def get_axis_limits(self) -> AxisLimits:
        """With one feature, the vertical axis is the probability."""
        if len(self.features) > 1:
            return self.feature_ranges[:4]
        K = len(self.classes)
        return (*self.feature_ranges, -0.1 if K == 2 else -CLASS_ROW_SPACING * (K + 1), 1.1)

    def get_plot_coordinates(self) -> Matrix:
        """Return (m, 2). With one feature, a point's class sets its height."""
        if len(self.features) > 1:
            return self.X[:, :2]
        heights = self.y if len(self.classes) == 2 else -CLASS_ROW_SPACING * (self.y + 1)
        return np.column_stack([self.X, heights])

    def subsample_rows(self, max_count: int) -> Self:
        return self.select_rows(slice(None, None, 1 + len(self.y) // max_count))

    def select_rows(self, indices: np.ndarray | slice) -> Self:
        return replace(
            self,
            X=self.X[indices],
            y=self.y[indices],
            weights=select_weights(self.weights, indices),
        )

    def select_features(self, indices: Sequence[int]) -> Self:
        """A category's 0/1 features become plain numbers."""
        ranges = self.fixed_ranges and tuple(
            self.fixed_ranges[2 * j + end] for j in indices for end in (0, 1)
        )
        features = tuple(self.features[j] for j in indices)
        return replace(
            self, X=self.X[:, list(indices)], features=features, fixed_ranges=ranges, categories=()
        )


def describe_degeneracy(data: Dataset) -> list[str]:
    """Return a note on each cause, in the table itself, of weights with no finite optimum."""
    notes, K = [], len(data.classes)
    if len(data.features) >= len(data.y) > 2:
        notes.append(
            f"There are {len(data.features) + 1:,} terms and only {len(data.y):,} rows, "
            "so at λ = 0 "
            "any labels can be fitted. Use fewer features, or set λ above 0."
        )
    for category in data.categories:
        counts = (
            compute_confusion_matrix(
                category.decode_levels(data.X), data.y, max(K, len(category.levels))
            )
            > 0
        )
        pure = [
            f"{quote_text(level)} (only {quote_text(data.classes[counts[i].argmax()])})"
            for i, level in enumerate(category.levels)
            if counts[i].sum() == 1
        ]
        if pure:
            notes.append(
                f"In {quote_text(category.name)}, a level has only one class: "
                f"{format_list(pure, 3)}. "
                "Its weight has no finite optimum until λ is above 0."
            )
    return notes


EMPTY_PLANE = Dataset(
    np.empty((0, 2)),
    np.empty(0, dtype=np.intp),
    format_feature_symbols(2),
    "y",
    ("class 0", "class 1"),
    "Drawing",
    (-5.0, 5.0, -4.0, 4.0),
)
