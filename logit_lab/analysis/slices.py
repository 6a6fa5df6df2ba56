"""The plane through many features that a plot shows."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Matrix, Vector
from core.features import FeatureTransform
from logit_lab.analysis.cache import cached
from logit_lab.analysis.splits import Split, load_split, select_plotted_rows
from logit_lab.datasets.dataset import Dataset
from logit_lab.formatting import format_count
from logit_lab.settings.schema import Settings, ViewSettings

CROP_QUANTILES = 0.01, 0.99


@dataclass(frozen=True, eq=False)
class Slice:
    split: Split  # with every feature
    axes: tuple[int, ...]  # the features across the plot and up it
    values: Vector  # a whole row: the example that the slice passes through

    @property
    def plotted(self) -> Split:
        """The same rows, with only the features of the axes."""
        return _select_axes(self.split, self.axes) if self.split.dataset.is_wide else self.split

    @cached_property
    def fixed_values(self) -> Vector:
        """`values`, but with a category that is on an axis at its reference level."""
        values = self.values.copy()
        for category in self.split.dataset.categories:
            if set(category.indices) & set(self.axes):
                values[category.indices] = 0
        return values

    def place_points(self, points: Matrix) -> Matrix:
        """From plot coordinates (m, 2) to whole rows (m, n)."""
        rows = np.tile(self.fixed_values, (len(points), 1))
        rows[:, self.axes] = points[:, : len(self.axes)]
        return rows


def get_slice(split: Split, view: ViewSettings) -> Slice:
    data, n = split.dataset, len(split.dataset.features)
    axes = choose_axes(data, view.plot_axes)
    values = np.array(
        view.feature_values if len(view.feature_values) == n else _compute_typical_row(data)
    )
    if (row := get_selected_row(data, view)) is not None:
        values = data.X[row]
    elif view.message and split.measure_message:
        values = np.array(split.measure_message(view.message), dtype=float)
    elif view.probe:
        numeric = [i for i, j in enumerate(axes) if j not in data.indicators]
        values[np.take(axes, numeric).astype(int)] = np.take(view.probe, numeric)
    return Slice(split, axes, values)


def get_selected_row(data: Dataset, view: ViewSettings) -> int | None:
    return (
        view.selected_row
        if view.selected_row is not None and view.selected_row < len(data.y)
        else None
    )


def choose_axes(data: Dataset, requested: tuple[int, ...]) -> tuple[int, ...]:
    """By default, the first numeric features."""
    n = len(data.features)
    if not data.is_wide:
        return tuple(range(n))
    preferred = (
        *(j for j in requested if j < n),
        *sorted(range(n), key=data.indicators.__contains__),
    )
    return tuple(dict.fromkeys(preferred))[:2]


def load_plane_split(settings: Settings) -> Split:
    """For the lessons that are about two features: the data without its other ones."""
    split = load_split(settings.data)
    if not split.dataset.is_wide:
        return split
    return _omit_other_features(split, choose_axes(split.dataset, settings.view.plot_axes))


@cached
def _omit_other_features(split: Split, axes: tuple[int, ...]) -> Split:
    note = f"This page fits only these 2 of the {len(split.dataset.features)} features."
    return replace(_select_axes(split, axes), note=note, measure_message=None)


@cached
def _select_axes(split: Split, axes: tuple[int, ...]) -> Split:
    """An axis leaves out a long tail, which would squeeze the other rows into a corner."""
    data = split.dataset.select_features(axes)
    full, (low, high) = (
        np.reshape(data.feature_ranges, (2, 2)),
        np.quantile(data.X, CROP_QUANTILES, axis=0),
    )
    cropped = np.column_stack([low - 0.07 * (high - low), high + 0.07 * (high - low)])
    is_cropped = (high > low) & (np.ptp(full, axis=1) > 3 * (high - low))
    ranges = np.where(is_cropped[:, None], cropped, full)
    outside_count = int(((ranges[:, 0] > data.X) | (ranges[:, 1] < data.X)).any(axis=1).sum())
    note = f"{format_count(outside_count, 'row')} beyond the axes." if outside_count else ""
    return replace(
        split, dataset=replace(data, fixed_ranges=tuple(ranges.ravel().tolist())), note=note
    )


@cached
def _compute_typical_row(data: Dataset) -> tuple[float, ...]:
    """Each number's median to three digits, and each category's commonest level."""
    if not len(data.y):
        return (0.0,) * len(data.features)
    sample = data.subsample_rows(5_000)
    spreads = np.ptp(sample.X, axis=0)
    medians = np.quantile(sample.X, 0.5, axis=0, weights=sample.weights, method="inverted_cdf")
    row = np.array(
        [
            round(x, 3 - math.floor(math.log10(spread or 1)))
            for x, spread in zip(medians.tolist(), spreads.tolist(), strict=True)
        ]
    )
    for category in data.categories:
        commonest = np.bincount(category.decode_levels(sample.X), sample.weights).argmax()
        row[category.indices] = category.encode_levels(np.array([commonest]))[:, 0]
    return tuple(row.tolist())


@cached
def get_value_stops(data: Dataset) -> list[Vector]:
    """Return round values across each feature's range, for a slider."""
    sample, stops = data.subsample_rows(5_000).X, []
    for column, low, high in zip(
        sample.T, *np.quantile(sample, (0.002, 0.998), axis=0), strict=True
    ):
        step = 10 ** math.floor(math.log10((high - low or np.ptp(column) or 1) / 15))
        step = step if (column % 1).any() else max(step, 1)
        multiples = np.arange(math.floor(low / step), math.ceil(high / step) + 1.5)
        stops.append(np.array([float(f"{x:.12g}") for x in (multiples * step).tolist()]))
    return stops


@cached
def get_plotted_terms(split: Split, features: FeatureTransform) -> Matrix:
    """Return the terms of each plotted row: (m, d + 1)."""
    return np.ascontiguousarray(features.transform(select_plotted_rows(split).X).T)
