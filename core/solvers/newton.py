"""Newton's method: direction, line search, convergence test."""

from typing import NamedTuple

import numpy as np

from core.arrays import Matrix
from core.objective import Evaluation, Objective
from core.solvers.conjugate_gradient import ConjugateGradientSolver, suits_conjugate_gradients
from core.solvers.line_search import NewtonStep, choose_step_size, has_stable_curvature, search_line
from core.solvers.quasi_newton import LOCAL_DECREMENT, QuasiNewtonSolver
from core.solvers.separation import is_near_separating_direction, proves_finite_optimum
from core.solvers.warm_start import compute_warm_start
from core.status import Status

TOLERANCE = 1e-11  # on the squared Newton decrement
MAX_ITERATIONS = 1_000
MAX_EXTRA_STEPS = 30  # after the decrement is within the tolerance


class SolverOptions(NamedTuple):
    max_iterations: int = MAX_ITERATIONS
    # It halves a large fit's time, but lets the weights differ between machines from the 8th digit.
    allows_single_precision: bool = True


class Solution(NamedTuple):
    W: Matrix
    cost: float  # within the tolerance of J(W)
    status: Status
    is_undecided: bool = False  # J stopped falling, with no proof of an optimum or of separation


def minimize(objective: Objective, start: Matrix | None, options: SolverOptions) -> Solution:
    """Repeat W ← W − H⁻¹·∂J/∂W. `objective` must be whitened, and free of outliers."""
    solver, test, W = QuasiNewtonSolver(), ConvergenceTest(objective), start
    if options.allows_single_precision and suits_conjugate_gradients(objective):
        solver = ConjugateGradientSolver(objective)
        W = np.zeros(objective.shape) if W is None else W
    elif W is None:
        W = compute_warm_start(objective, solver, options.allows_single_precision)
    if len(W) > 1:
        W = W - W.sum(axis=0) / len(W)  # the optimum's rows sum to zero, and no step changes that
    point, step_size, extra_step_count = objective.evaluate(W), 1.0, 0
    for _ in range(options.max_iterations):
        solver.allows_reuse = test.is_finite and not extra_step_count
        step, (W, cost, *_) = solver.compute_step(objective, point, step_size), point
        if needs_new_hessian(objective, step):
            solver.allows_reuse = False
            step = solver.compute_step(objective, point, step_size)
        if step.is_last(objective):
            return take_last_step(objective, point, step)
        if has_converged := test.has_converged(W, step):
            # A nearly saturated example can dominate H and hide a large decrease in J. Each step
            # raises its margin by about 1, until it no longer does.
            if cost < 1e-9 or proves_finite_optimum(objective, W, step.direction):
                return take_last_step(objective, point, step)
            extra_step_count += 1
        first_size = choose_step_size(point, step, step_size)
        point, step_size = search_line(
            objective, point, step, first_size, has_converged * TOLERANCE
        )
        is_flat = step.squared_decrement < TOLERANCE and not step.is_superlinear
        if has_converged and step_size and extra_step_count < MAX_EXTRA_STEPS:
            continue
        if step.is_exact and (step_size == 0 or is_flat):
            status = test.get_final_status(point.W, step)
            return Solution(
                point.W, point.cost, status, status is Status.STEP_LIMIT and not test.is_finite
            )
    return Solution(point.W, point.cost, test.get_final_status(point.W, step))


def needs_new_hessian(objective: Objective, step: NewtonStep) -> bool:
    is_final = step.squared_decrement < TOLERANCE
    return is_final and not step.is_exact and not has_stable_curvature(objective)


def take_last_step(objective: Objective, point: Evaluation, step: NewtonStep) -> Solution:
    """The quadratic model gives the cost, unless its error could reach the 13th decimal.

    Where J is nearly flat, even this step can be long enough to raise it, and is then left out.
    """
    W, decrement = point.W + step.direction, step.squared_decrement
    if len(W) > 1 and not (objective.penalty and objective.penalty.l1_ratio):
        W -= W.sum(axis=0) / len(W)
    squared_error = decrement * min(decrement, step.predict_next_decrement())
    if squared_error < 1e-26 and not step.is_truncated and has_stable_curvature(objective):
        return Solution(W, point.cost - decrement / 2, Status.CONVERGED)
    if (cost := float(objective.cost(W))) < point.cost + 1e-14:
        return Solution(W, cost, Status.CONVERGED)
    return Solution(point.W, point.cost, Status.CONVERGED)


class ConvergenceTest:
    """A small decrement counts only once a finite optimum is known to exist."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.is_finite = objective.penalty is not None
        self.is_separable = False  # kept, as later steps may be too inexact to show it again

    def has_converged(self, W: Matrix, step: NewtonStep) -> bool:
        if not (self.is_finite or self.is_separable) and step.squared_decrement < LOCAL_DECREMENT:
            J, direction = self.objective, step.direction
            # Where W separates by wide margins, the step is 0 only because the gradient underflows.
            is_stationary = proves_finite_optimum(J, W, direction)
            self.is_separable = is_near_separating_direction(J, W if is_stationary else direction)
            self.is_finite = is_stationary and not self.is_separable
        # A reused Hessian can underestimate the decrement.
        safety_factor = 1 if step.is_exact or step.is_superlinear else 1e2
        return self.is_finite and step.squared_decrement * safety_factor < TOLERANCE

    def get_final_status(self, W: Matrix, step: NewtonStep) -> Status:
        if self.is_finite:
            is_small = abs(step.squared_decrement) < 1e-9  # a failed solve can make it negative
            return Status.CONVERGED if is_small else Status.STEP_LIMIT
        is_separable = self.is_separable or is_near_separating_direction(self.objective, W)
        return Status.SEPARABLE if is_separable else Status.STEP_LIMIT
