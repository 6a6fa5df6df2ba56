"""The optimum under an L1 penalty: Newton's quadratic model, with the penalty kept exact.

A rotation would change Σ|w|, so the terms are only centered and scaled, and not whitened.
"""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Matrix, Vector
from core.objective import Evaluation, Objective
from core.progress import report_progress
from core.solvers.basis import SAMPLE_SIZE
from core.solvers.lasso import minimize_quadratic
from core.solvers.line_search import NewtonStep, choose_step_size, search_line
from core.solvers.newton import (
    TOLERANCE,
    Solution,
    SolverOptions,
    needs_new_hessian,
    take_last_step,
)
from core.solvers.quasi_newton import (
    LOCAL_DECREMENT,
    MIN_REUSE_COST,
    estimate_hessian_cost,
    get_damping,
    regularize_hessian,
)
from core.solvers.separation import proves_finite_optimum
from core.solvers.warm_start import compute_warm_start
from core.solvers.whitening import is_well_conditioned
from core.status import Status

ROUGH_DECREASE = 1e-3
DAMPING_L1 = 1e-13  # H is singular with K classes, or with more terms than rows


def minimize_along_path(
    objective: Objective, lams: Vector, options: SolverOptions
) -> list[Solution]:
    """Return the solution at each of the ascending `lams`, each started from the next larger."""
    center = _find_center(objective.X[:-1, :: 1 + objective.row_count // SAMPLE_SIZE])
    centered = (
        replace(objective, X=objective.X - np.append(center, 0)[:, None])
        if center.any()
        else objective
    )
    # Between nearly collinear terms, only an exact Hessian shows how far J can still fall.
    is_collinear = not is_well_conditioned(centered)
    solutions: list[Solution] = []
    for lam in lams[::-1].tolist():
        report_progress(len(solutions) / len(lams))
        start = solutions[0].W if solutions else None
        solutions.insert(0, minimize(centered.replace_lam(lam), start, options, is_collinear))
    for solution in solutions:
        solution.W[:, -1] -= solution.W[:, :-1] @ center
        if len(solution.W) > 1:
            solution.W[:, -1] -= solution.W[:, -1].mean()
    return solutions


def _find_center(sample: Matrix) -> Vector:
    """Return each term's median, or 0 for a term that is already near 0 for its spread."""
    first = sample[:, :50]
    if (first.min(axis=1) <= 0).all() and (first.max(axis=1) >= 0).all():
        return np.zeros(len(sample))
    center: Vector = np.partition(sample, sample.shape[1] // 2)[:, sample.shape[1] // 2]
    center[np.abs(center) <= np.abs(first - center[:, None]).mean(axis=1).clip(max=10)] = 0
    return center


def minimize(
    objective: Objective, start: Matrix | None, options: SolverOptions, is_collinear: bool
) -> Solution:
    """Direction, line search, convergence test, as in `newton.minimize`."""
    solver = ProximalNewtonSolver()
    W = (
        compute_warm_start(objective, solver, options.allows_single_precision and not is_collinear)
        if start is None
        else start.copy()
    )
    point, step_size = objective.evaluate(W), 1.0
    for _ in range(options.max_iterations):
        step, (W, cost, *_) = solver.compute_step(objective, point, step_size), point
        is_unproven = is_collinear and not step.is_exact and step.squared_decrement < TOLERANCE
        if is_unproven or needs_new_hessian(objective, step):
            solver.is_stale = True
            continue
        if step.is_last(objective) and not is_collinear:
            return take_last_step(objective, point, step)
        safety_factor = 1 if step.is_exact or step.is_superlinear else 100
        has_converged = step.squared_decrement * safety_factor < TOLERANCE
        if has_converged and (cost < 1e-9 or proves_finite_optimum(objective, W, step.direction)):
            return take_last_step(objective, point, step)
        first_size = choose_step_size(point, step, step_size)
        point, step_size = search_line(
            objective, point, step, first_size, has_converged * TOLERANCE
        )
        if step_size == 0 and step.is_exact:
            break
    return Solution(point.W, point.cost, Status.STEP_LIMIT)


class ProximalNewtonSolver:
    """H is evaluated anew only where that is cheap or due, and else corrected by BFGS."""

    def __init__(self) -> None:
        self.H: Matrix = np.empty((0, 0))
        self.previous: tuple[Vector, Vector] | None = None  # W and the gradient
        self.previous_decrease = math.inf
        self.thresholds: Vector = np.empty(0)  # the L1 strength of each weight
        self.is_stale = True

    def forget_steps(self) -> None:
        self.previous, self.previous_decrease = None, math.inf

    def compute_step(self, J: Objective, point: Evaluation, step_size: float) -> NewtonStep:
        assert J.penalty
        W, w, g = point.W, point.W.ravel(), point.gradient.ravel()
        previous_decrease = self.previous_decrease
        is_reusable = (
            previous_decrease < LOCAL_DECREMENT or estimate_hessian_cost(J) > MIN_REUSE_COST
        )
        if is_exact := self.is_stale or step_size < 1 or not is_reusable:
            damping = get_damping(J, DAMPING_L1)
            H = J.hessian(W, point.probabilities)
            self.H = regularize_hessian(H, len(W), damping, slice(-1, None))
        elif self.previous and (s := w - self.previous[0]) @ (y := g - self.previous[1]) > 0:
            factors = np.array([y, Hs := self.H @ s])
            self.H += factors.T @ (factors / [[s @ y], [-s @ Hs]])
        if len(self.thresholds) != len(w):
            self.thresholds = np.full(len(w), J.penalty.l1_strength)
            self.thresholds[len(J.X) - 1 :: len(J.X)] = 0  # the biases
        # Far from the optimum the quadratic is only a guide, and is not worth solving in full.
        max_count = 2 if previous_decrease > ROUGH_DECREASE else None
        x, is_solved = minimize_quadratic(self.H, g, w, self.thresholds, max_count)
        decrease = float(g.dot(w - x) + self.thresholds.dot(np.abs(w) - np.abs(x)))
        is_stuck = not (is_solved or max_count)
        self.is_stale = is_stuck or not (is_exact or 0 <= decrease < previous_decrease / 4)
        self.previous, self.previous_decrease = (w, g), decrease
        return NewtonStep(
            (x - w).reshape(W.shape),
            abs(decrease) if is_solved else max(decrease, 10 * TOLERANCE),
            is_exact,
            previous_decrease if is_solved else math.inf,
            can_lengthen=not W.any(),  # a longer step would pass zeros
        )
