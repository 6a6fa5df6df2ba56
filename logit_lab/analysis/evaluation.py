"""The optimum's predictions on the training rows and on the test rows."""

from dataclasses import dataclass

import numpy as np

import core
from core.arrays import IndexArray, Matrix, Vector
from core.inference import Coefficients, compute_coefficients
from core.metrics import ConfusionCounts, compute_calibration, compute_confusion_counts
from core.problem import Problem
from core.scores import compute_log_odds, predict_classes
from core.weighting import select_weights
from logit_lab.analysis.cache import cached
from logit_lab.analysis.problems import get_test_objective
from logit_lab.analysis.splits import Split

MAX_CURVE_VERTICES, BIN_COUNT = 1_500, 20


@dataclass(frozen=True, eq=False)
class BinaryEvaluation:
    """One class against the rest."""

    counts: ConfusionCounts  # at each threshold
    false_positive_rates: Vector
    recalls: Vector
    precisions: Vector
    auc: float
    calibration: tuple[Vector, Vector, Vector]
    histograms: Matrix  # counts by bin of p: a row for the negatives, and one for the positives


@cached
def compute_optimal_scores(
    split: Split, problem: Problem
) -> dict[str, tuple[Matrix, IndexArray, Vector | None]]:
    """Return the scores, classes and weights of the "Training" rows, and of any "Test" rows."""
    optimum = problem.optimum
    objectives = {
        "Training": problem.make_training_objective(optimum.features),
        "Test": get_test_objective(split, optimum.features),
    }
    weights = {
        "Training": problem.sample_weights,
        "Test": split.test_data.weights if split.test_data else None,
    }
    return {
        n: (optimum.W @ J.X, predict_classes(J.Y - 0.5), weights[n])
        for n, J in objectives.items()
        if J
    }


@cached
def evaluate_thresholds(
    split: Split, problem: Problem, k: int, thresholds: tuple[float, ...]
) -> dict[str, BinaryEvaluation]:
    evaluations = {}
    for name, (Z, y, weights) in compute_optimal_scores(split, problem).items():
        is_positive, z = y == k, compute_log_odds(Z, k)
        curve = compute_confusion_counts(is_positive, z, None, weights)
        vertices = np.linspace(0, len(curve.tp) - 1, min(len(curve.tp), MAX_CURVE_VERTICES)).astype(
            int
        )
        evaluations[name] = BinaryEvaluation(
            compute_confusion_counts(is_positive, z, core.logit(thresholds), weights),
            curve.false_positive_rate[vertices],
            curve.recall[vertices],
            curve.precision[vertices],
            curve.auc,
            compute_calibration(is_positive, core.sigmoid(z), weights=weights),
            np.array(
                [
                    np.histogram(
                        core.sigmoid(z[is_positive == each]),
                        BIN_COUNT,
                        (0, 1),
                        weights=select_weights(weights, is_positive == each),
                    )[0]
                    for each in (False, True)
                ]
            ),
        )
    return evaluations


@cached
def get_coefficients(problem: Problem) -> Coefficients:
    return compute_coefficients(problem)
