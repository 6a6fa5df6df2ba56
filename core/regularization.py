"""The optimum as λ varies, and the choice of λ by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from core.features import FeatureTransform
from core.functions import sigmoid
from core.objective import BLOCK_SIZE, Objective
from core.problem import Problem
from core.progress import report_progress
from core.solvers.basis import compute_weight_conversion
from core.solvers.optimum import Optimum
from core.splits import compute_fold_weights


@dataclass(frozen=True, eq=False)
class RegularizationPath:
    lams: Vector
    optima: Sequence[Optimum]

    @cached_property
    def costs(self) -> Vector:
        return np.array([optimum.cost for optimum in self.optima])

    @cached_property
    def training_W(self) -> FloatArray:
        """The weights that λ acts on."""
        return np.array([optimum.training_W for optimum in self.optima])

    @cached_property
    def features(self) -> FeatureTransform:
        """The centered transform if any optimum needs it, and otherwise the training one."""
        centered = (each.features for each in self.optima if each.is_centered)
        return next(centered, self.optima[0].features)

    @cached_property
    def W(self) -> FloatArray:
        """The weights on the terms of `features`."""
        return np.array([self._convert_weights(each) for each in self.optima])

    def _convert_weights(self, optimum: Optimum) -> Matrix:
        if optimum.is_centered or optimum.features is self.features:
            return optimum.W
        if optimum.centered_W is not None:
            return optimum.centered_W
        scaler, source = optimum.features.term_scaler, replace(optimum.features, term_scaler=None)
        W = scaler.unscale_weights(optimum.W) if scaler else optimum.W
        return np.asarray(W @ compute_weight_conversion(source, self.features))


def compute_regularization_path(problem: Problem, lams: Vector) -> RegularizationPath:
    """Return the optimum at each of the ascending `lams`."""
    optima = [problem.replace_lam(0).optimum] if lams[0] == 0 else []
    if lams[-1] > 0:
        optima += problem.find_optima(lams[lams > 0])
    return RegularizationPath(lams, optima)


def cross_validate(problem: Problem, lams: Vector, fold_count: int = 5, seed: int = 0) -> Vector:
    """Return the mean held-out loss at each λ. Each fold is scaled without its own rows."""
    folds = compute_fold_weights(problem.y, problem.sample_weights, fold_count, seed)
    total, total_weight = np.zeros(len(lams)), 0.0
    if not folds.any():
        raise ValueError("Cross-validation needs a class with at least two examples.")
    for fold in folds[folds.any(axis=1)]:
        path = compute_regularization_path(problem.omit_examples(fold), lams)
        weights = fold[is_test := fold > 0]
        test = problem.make_data_objective(
            path.features, problem.examples[is_test], problem.y[is_test], weights
        )
        total += test.data_loss(path.W) * test.total_weight
        total_weight += test.total_weight
    return total / total_weight


def append_optimal_bias(objective: Objective, w: Matrix) -> FloatArray:
    """For each row of two-class weights, return W with the bias at which mean p = mean y."""
    W, mean_y = (
        np.zeros((len(w), 1, w.shape[1] + 1)),
        np.average(objective.Y[0], weights=objective.weights),
    )
    size = max(1, BLOCK_SIZE // objective.row_count)
    for i in range(0, len(w), size):
        report_progress(i / len(w))
        z = w[i : i + size] @ objective.X[:-1]
        low, high = -z.max(axis=1) - 20, -z.min(axis=1) + 20
        b = -z.mean(axis=1)
        for _ in range(60):  # Newton's method, safeguarded by bisection
            p = sigmoid(z + b[:, None])
            residual = np.average(p, 1, objective.weights) - mean_y
            if np.abs(residual).max() < 1e-7:
                break
            low, high = np.where(residual < 0, b, low), np.where(residual > 0, b, high)
            b = b - residual / (np.average(p * (1 - p), 1, objective.weights) + 1e-300)
            b = np.where((low <= b) & (b <= high), b, (low + high) / 2)
        W[i : i + size, 0] = np.column_stack([w[i : i + size], b])
    return W
