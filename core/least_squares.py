"""The straight line through 0/1 labels: what logistic regression replaces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import FloatArray


@dataclass(frozen=True)
class Line:
    slope: float
    intercept: float

    def evaluate(self, x: ArrayLike) -> FloatArray:
        return np.asarray(np.asarray(x, dtype=float) * self.slope + self.intercept)

    def solve_for_x(self, level: float) -> float:
        """The x at which the line has this height."""
        return (level - self.intercept) / self.slope


def fit_least_squares(x: ArrayLike, y: ArrayLike) -> Line:
    """slope = cov(x, y) / var(x), through the point of means."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    slope = float(np.mean((x - x.mean()) * y) / x.var())
    return Line(slope, float(y.mean() - slope * x.mean()))
