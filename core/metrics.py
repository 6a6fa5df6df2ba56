"""How well predictions match labels. A ratio whose denominator is 0 is NaN."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import BoolArray, FloatArray, IndexArray, Vector


def compute_confusion_matrix(
    y: IndexArray, predicted: IndexArray, K: int, weights: Vector | None = None
) -> np.ndarray:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(y * K + predicted, weights, minlength=K * K).reshape(K, K)


@np.errstate(invalid="ignore")
def _divide(numerator: ArrayLike, denominator: ArrayLike) -> FloatArray:
    return np.asarray(np.asarray(numerator, dtype=float) / np.asarray(denominator, dtype=float))


@dataclass(frozen=True, eq=False)
class ConfusionCounts:
    """True and false positives and negatives, at each of several thresholds."""

    tp: Vector
    fp: Vector
    fn: Vector
    tn: Vector

    @property
    def precision(self) -> FloatArray:
        return _divide(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> FloatArray:
        return _divide(self.tp, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> FloatArray:
        return _divide(self.fp, self.fp + self.tn)

    @property
    def f1(self) -> FloatArray:
        return _divide(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> FloatArray:
        return _divide(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)

    @property
    def auc(self) -> float:
        """The area under the ROC curve, if these are the counts at every threshold."""
        return float(np.trapezoid(self.recall, self.false_positive_rate))


def compute_confusion_counts(
    is_positive: BoolArray,
    z: Vector,
    thresholds: Vector | None = None,
    weights: Vector | None = None,
) -> ConfusionCounts:
    """Predict positive where z ≥ the threshold. By default: at ∞, then at each distinct score."""
    if thresholds is None:
        thresholds = np.append(np.inf, np.unique(z)[::-1])
    order = z.argsort()
    ranks, counts = (
        np.searchsorted(z[order], thresholds),
        np.ones(len(z)) if weights is None else weights,
    )
    positives, negatives = (
        np.append(0, (counts * mask)[order].cumsum()) for mask in (is_positive, ~is_positive)
    )
    fn, tn = positives[ranks], negatives[ranks]
    return ConfusionCounts(positives[-1] - fn, negatives[-1] - tn, fn, tn)


def compute_calibration(
    is_positive: BoolArray, p: Vector, bin_count: int = 10, weights: Vector | None = None
) -> tuple[Vector, Vector, Vector]:
    """For each nonempty bin of probability: the mean p, the fraction of positives, and the
    count.
    """
    bins = np.searchsorted(np.linspace(0, 1, bin_count + 1)[1:-1], p)
    weights = np.ones(len(p)) if weights is None else weights
    counts, predicted, observed = (
        np.bincount(bins, weights * each) for each in (1, p, is_positive)
    )
    is_used = counts > 0
    sizes = counts[is_used].astype(float)
    return predicted[is_used] / sizes, observed[is_used] / sizes, sizes
