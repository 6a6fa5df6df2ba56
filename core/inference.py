"""Coefficients against class 0, with their standard errors."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from core.arrays import Matrix
from core.objective import Objective
from core.problem import Problem
from core.scores import compute_probabilities, expand_class_scores
from core.solvers.whitening import whiten
from core.status import CONVERGED_GAP, Status

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, eq=False)
class Coefficients:
    values: Matrix  # (K − 1, d + 1): each class's log-odds against class 0
    errors: Matrix | None  # standard errors, where they are valid
    reason: str = ""  # why they are not

    @property
    def interval(self) -> tuple[Matrix, Matrix] | None:
        """The 95% Wald interval."""
        if self.errors is None:
            return None
        return self.values - Z_95 * self.errors, self.values + Z_95 * self.errors


def compute_coefficients(problem: Problem) -> Coefficients:
    """The covariance is the inverse Hessian of the summed loss, with class 0 held at zero."""
    optimum = problem.optimum
    W = expand_class_scores(optimum.W)
    values = optimum.features.report_weights(W[1:] - W[0])
    if problem.lam > 0:
        return Coefficients(values, None, "the penalty biases the weights toward zero")
    if optimum.status is Status.SEPARABLE:
        return Coefficients(values, None, "the classes are separable, so no finite optimum exists")
    if optimum.status is not Status.CONVERGED:
        return Coefficients(values, None, "the optimum was not reached")
    if len(optimum.collinear_terms):
        return Coefficients(values, None, "some terms are constant, or combinations of the others")

    whitening = whiten(problem.examples, optimum.features, problem.objective)
    J, conversion = whitening.objective, whitening.to_training
    W, size = np.linalg.solve(conversion.T, optimum.W.T).T, values.size
    H, g = J.hessian(W)[-size:, -size:], J.gradient(W).ravel()[-size:]
    to_reported = np.kron(np.eye(len(values)), optimum.features.report_weights(conversion))
    units = np.abs(to_reported).max(axis=0)  # factored out, since a variance can overflow
    to_reported /= units
    try:
        solved = np.linalg.solve(H * J.total_weight, to_reported)
        if problem.class_weights is None:
            variances = (to_reported * solved).sum(axis=0)
        else:  # class weights add no information, so the sandwich estimator is due
            variances = (
                solved * (_sum_gradient_products(problem, J, W)[-size:, -size:] @ solved)
            ).sum(axis=0)
        # An outlier that constrains the weights is saturated, so both g and H lack its part.
        if whitening.has_outliers and g @ np.linalg.solve(H, g) > CONVERGED_GAP:
            return Coefficients(values, None, "an extreme outlier determines the weights")
    except np.linalg.LinAlgError:
        variances = np.zeros(values.size)
    if not (variances > 0).all():
        return Coefficients(values, None, "the cost is too nearly flat at its optimum")
    return Coefficients(values, (units * np.sqrt(variances)).reshape(values.shape))


def _sum_gradient_products(problem: Problem, J: Objective, W: Matrix) -> Matrix:
    """Σ ggᵀ over the examples, where g is one example's gradient times its class's weight."""
    assert problem.class_weights is not None
    factors = problem.class_weights[problem.y]
    if problem.sample_weights is not None:
        factors *= np.sqrt(problem.sample_weights)
    residuals, total = (compute_probabilities(W @ J.X) - J.Y) * factors, np.zeros((W.size, W.size))
    for start in range(0, J.row_count, 4_096):
        rows = slice(start, start + 4_096)
        gradients = (residuals[:, None, rows] * J.X[:, rows]).reshape(W.size, -1)
        total += gradients @ gradients.T
    return total
