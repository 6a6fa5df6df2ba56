"""A student's own weights, run or classifier, beside the right run."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core import Run
from core.arrays import FloatArray, Matrix
from core.problem import Problem
from logit_lab.analysis.cache import cached
from logit_lab.analysis.landscape import make_grid
from logit_lab.analysis.slices import Slice
from logit_lab.datasets.dataset import Dataset

TOLERANCE = 1e-5  # of the largest weight; float32 arithmetic stays within it


@dataclass(frozen=True, eq=False)
class Comparison:
    """It has either a `history` or a function `predict`, from X to (m, K) probabilities."""

    dataset: Dataset
    history: FloatArray | None = None  # (steps + 1, R, D), on the terms that descent trains on
    predict: Callable[[Matrix], Matrix] | None = None

    def get_history(self, problem: Problem) -> FloatArray | None:
        """Return None if the model on screen has another number of weights."""
        is_compatible = (
            self.history is not None and self.history.shape[1:] == problem.objective.shape
        )
        return self.history if is_compatible else None


def find_first_difference(history: FloatArray, run: Run) -> int | None:
    """Return the first step at which the weights differ, or None.

    Softmax ignores a shift of all rows.
    """
    count = min(len(history), len(run.history))
    actual, expected = history[:count], run.history[:count]
    if actual.shape[1] > 1:
        actual, expected = (W - W.mean(axis=1, keepdims=True) for W in (actual, expected))
    sizes = np.maximum.accumulate(np.abs(expected).max(axis=(1, 2)))
    is_equal = np.abs(actual - expected).max(axis=(1, 2)) <= TOLERANCE * sizes + 1e-12
    return None if is_equal.all() else int(is_equal.argmin())


def infer_learning_rate(history: FloatArray, problem: Problem) -> float | None:
    """Return the α that best explains the first step, or None if that step does not go downhill."""
    gradient = problem.objective.gradient(history[0])
    with np.errstate(all="ignore"):
        rate = ((history[0] - history[1]) * gradient).sum() / (gradient**2).sum()
    return float(f"{rate:.6g}") if 1e-300 < rate < 1e6 else None


def predict_grid(comparison: Comparison, plane: Slice, side: int) -> Matrix:
    rows = plane.place_points(make_grid(plane.plotted.dataset.get_axis_limits(), side))
    return _predict_rows(comparison, rows.tobytes())


@cached
def _predict_rows(comparison: Comparison, rows: bytes) -> Matrix:
    assert comparison.predict
    return comparison.predict(
        np.frombuffer(rows).reshape(-1, len(comparison.dataset.features)).copy()
    )


@cached
def evaluate_classifier(comparison: Comparison) -> tuple[float, float]:
    """Return its mean loss and its accuracy."""
    assert comparison.predict
    P, y = comparison.predict(comparison.dataset.X), comparison.dataset.y
    with np.errstate(divide="ignore"):
        return float(-np.log(P[np.arange(len(y)), y].clip(0)).mean()), float(
            (P.argmax(axis=1) == y).mean()
        )
