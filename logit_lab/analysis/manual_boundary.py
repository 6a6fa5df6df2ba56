"""A straight boundary that the visitor sets by hand, in the data's own units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import Model
from core.arrays import Vector
from logit_lab.analysis.problems import get_problem
from logit_lab.analysis.splits import Split, make_one_vs_rest
from logit_lab.datasets.dataset import AxisLimits
from logit_lab.settings.schema import ModelSettings, ViewSettings

LECTURE_WEIGHTS = (1.0, 2.0, -4.0)
LECTURE_RANGES = ((-2.5, 4.8), (-2.6, 3.4))  # they hold the intercepts, (4, 0) and (0, 2)
ARROW_SCALE = 0.012  # the arrow's length, in plot sides, for each unit of score across the plot
RAW_LINEAR_MODEL = ModelSettings(standardize=False)


@dataclass(frozen=True, eq=False)
class ManualBoundary:
    split: Split  # two classes
    axis_limits: AxisLimits
    w: Vector  # always two numbers; the second is 0 with one feature
    b: float
    center: Vector
    spans: Vector  # the data's units across the plot and up it; equal where its axes share a scale
    pivot: Vector
    point: Vector  # the traced one
    fits_lecture: bool  # whether the lecture's example fits on this data's plot

    @property
    def feature_count(self) -> int:
        return len(self.split.dataset.features)

    @property
    def values(self) -> tuple[float, ...]:
        return (*self.w[: self.feature_count].tolist(), self.b)

    @cached_property
    def model(self) -> Model:
        return Model.from_weights(
            get_problem(self.split, RAW_LINEAR_MODEL), np.array([self.values])
        )

    @property
    def z(self) -> float:
        """At the traced point, rounded so that a point on the boundary scores exactly 0."""
        return round(float(self.model.compute_scores([self.point[: self.feature_count]])[0, 0]), 10)

    @property
    def norm(self) -> float:
        return float(np.hypot(*self.w))

    @property
    def weight_units(self) -> Vector:
        """A typical weight for each feature: a power of ten that moves z by a few on the plot."""
        return np.asarray(10 ** np.round(np.log10(7 / self.spans)), dtype=float)

    @property
    def bias_unit(self) -> float:
        """A round bias that moves a typical boundary some way from the origin to the data."""
        return float(10 ** np.ceil(np.log10(2 + np.abs(self.center) @ self.weight_units)) / 4)

    @property
    def normal(self) -> Vector:
        """w as an arrow, at right angles to the boundary as the plot shows it."""
        return self.w * self.spans**2 * ARROW_SCALE

    @cached_property
    def arrow_base(self) -> Vector:
        """The point of the boundary that is nearest the pivot."""
        if not (slope := self.w @ self.normal):
            return self.pivot
        return np.asarray(self.pivot - self.normal * (self.w @ self.pivot + self.b) / slope)

    def get_values_through(self, point: Vector, w: Vector) -> tuple[float, ...]:
        """Return round weights near `w`, and the bias whose boundary passes through `point`."""
        w = (w / self.weight_units).round(2) * self.weight_units
        values = np.clip([*w[: self.feature_count], round(float(-w @ point), 2)], -1e9, 1e9)
        return tuple(float(f"{value:.6g}") for value in values)

    def get_values_toward(self, tip: Vector) -> tuple[float, ...]:
        w = (tip - self.arrow_base) / (self.spans**2 * ARROW_SCALE) * [1, self.feature_count - 1]
        return self.get_values_through(self.arrow_base, w)


def make_manual_boundary(split: Split, view: ViewSettings) -> ManualBoundary:
    split = make_one_vs_rest(split, view.focus_class)
    ranges, n = np.reshape(split.dataset.get_axis_limits(), (2, 2)), len(split.dataset.features)
    center, spans = ranges.mean(axis=1), np.ptp(ranges, axis=1)
    fits_lecture = bool(
        n == 2 and np.abs(ranges).max() < 8 and spans.min() > 2 and not split.is_real
    )
    if fits_lecture:
        ranges = np.sort(np.hstack([ranges, LECTURE_RANGES]))[:, [0, -1]]
    if n == 2 and spans.max() < 3 * spans.min():
        spans[:] = spans.max()
    default_point = (2.8, 1.0) if fits_lecture else [float(f"{x:.3g}") for x in center + spans / 8]
    pivot, point = np.array(view.pivot or center), np.array(view.probe or default_point)
    limits = tuple(ranges.ravel().tolist())
    zero = ManualBoundary(split, limits, np.zeros(2), 0, center, spans, pivot, point, fits_lecture)
    sample = split.dataset.select_rows(slice(5_000))
    signs = np.sign([*np.cov(sample.X.T, sample.y)[n, :n], 0][:2])
    defaults = (
        LECTURE_WEIGHTS
        if fits_lecture
        else zero.get_values_through(center, zero.weight_units * signs)
    )
    *w, b = view.boundary_weights if len(view.boundary_weights) == n + 1 else defaults
    return replace(zero, w=np.array([*w, 0][:2]), b=b)
