"""A start near the optimum of large data: from ever larger samples, in single precision.

Single precision halves the time of a pass over the examples. It only chooses the start: the caller
decides convergence, in double precision.
"""

import math
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from core.arrays import Matrix, Vector
from core.objective import Evaluation, Objective
from core.penalty import Penalty
from core.solvers.line_search import NewtonStep, choose_step_size, search_line

SAMPLE_STRIDE = 7
MIN_SAMPLE_SCORES = 4_000  # rows × classes; a smaller sample's steps are all overhead
SAMPLE_LAM = 1e-3  # keeps a sample's optimum finite
MIN_SINGLE_PRECISION_SIZE = 12_000  # rows × weights
SINGLE_PRECISION_ERROR = 1e-6  # of J
MAX_ITERATIONS = 80
MAX_NOISY_STEPS = 3  # new Hessians, for steps whose decrease is within that error


class StepSolver(Protocol):
    previous: tuple[Vector, Vector] | None  # W and the gradient, at the last step

    def compute_step(self, J: Objective, point: Evaluation, step_size: float) -> NewtonStep:
        """`step_size` is that of the last step."""

    def forget_steps(self) -> None:
        """Keep only the Hessian."""


@np.errstate(over="ignore", invalid="ignore")  # the line search rejects a step that overflows
def compute_warm_start(objective: Objective, solver: StepSolver, allows_single: bool) -> Matrix:
    """`solver` keeps the curvature that it has learned on the way."""
    size = objective.X.size * len(objective.Y)
    if not allows_single or size < MIN_SINGLE_PRECISION_SIZE or objective.has_large_terms:
        return _solve_sample(objective, solver)
    rounded = _round_objective(objective)
    if (
        not rounded.penalty
    ):  # a long step could saturate separable rows until no gradient shows them
        rounded = _add_slight_penalty(rounded)
    return _approach_optimum(rounded, _solve_sample(rounded, solver), solver, False)


def _round_objective(objective: Objective) -> Objective:
    single: Any = np.float32
    X, Y, weights = objective.X.astype(single), objective.Y.astype(single), objective.weights
    if len(Y) == 1:  # class 0 at x has the loss of class 1 at −x, which involves no cancellation
        X *= 2 * Y - 1
        Y.fill(1)
    if weights is not None:
        weights = (weights / weights.max()).clip(min=1e-20).astype(single)
    return Objective(X, Y, objective.penalty, weights)


def _solve_sample(objective: Objective, solver: StepSolver) -> Matrix:
    """A sample with few rows for each weight overfits, and is a worse start than zeros."""
    R, D = objective.shape
    if objective.row_count < SAMPLE_STRIDE * max(MIN_SAMPLE_SCORES // R, 25 * D):
        return np.zeros((R, D))
    sample = _add_slight_penalty(objective.select_examples(slice(None, None, SAMPLE_STRIDE)))
    W = _approach_optimum(sample, _solve_sample(sample, solver), solver, True)
    solver.forget_steps()
    if not W.any():
        return W
    # Periodic row order can make a sample unrepresentative, so W must beat zeros on other rows.
    stride = SAMPLE_STRIDE * (1 + objective.row_count // 20_000) + 4
    validation = objective.select_examples(slice(1, None, stride))
    return W if validation.evaluate(W).cost < math.log(max(R, 2)) else np.zeros_like(W)


def _add_slight_penalty(sample: Objective) -> Objective:
    strength, penalty = SAMPLE_LAM / sample.row_count, sample.penalty
    if penalty and (penalty.l1_ratio or (penalty.basis is None and penalty.l2_strength > strength)):
        return sample
    basis = np.linalg.cholesky(sample.penalty_hessian + strength * np.eye(len(sample.X)))
    return replace(sample, penalty=Penalty(1, 1, basis))


def _is_near(step: NewtonStep) -> bool:
    """Whether one more step, in double precision, is likely to be the last."""
    decrement, following = step.squared_decrement, step.predict_next_decrement()
    if step.is_exact and following < 1e-9:  # the rate itself is still improving
        return True
    return decrement < 1e-12 or (following < 1e-9 and following**2 < 5e-14 * decrement)


def _approach_optimum(J: Objective, W: Matrix, solver: StepSolver, is_sample: bool) -> Matrix:
    # A sample's optimum is itself about this far from the whole data's.
    tolerance = 0.3 * W.size / J.row_count
    point, step_size, noisy_step_count = J.evaluate(W), 1.0, 0
    for _ in range(MAX_ITERATIONS):
        step = solver.compute_step(J, point, step_size)
        decrement = step.squared_decrement
        noisy_step_count += step.is_exact and decrement < SINGLE_PRECISION_ERROR
        if not (decrement > 0 and point.cost > 1e-4) or noisy_step_count > MAX_NOISY_STEPS:
            break
        if is_sample and decrement < 1.3 * W.size / J.row_count and not point.W.any():
            break  # noise alone would give about this decrement, so zeros are the better start
        is_near = decrement < min(tolerance, 0.01 * point.cost) if is_sample else _is_near(step)
        if is_near and (is_sample or step_size >= 1):
            solver.previous = None  # the next gradient differs in its rounding, too
            return point.W + step.direction
        first_size = choose_step_size(point, step, step_size)
        point, step_size = search_line(J, point, step, first_size, SINGLE_PRECISION_ERROR)
        if step_size < 1 and step_size * decrement < SINGLE_PRECISION_ERROR:
            break
    solver.forget_steps()
    return point.W
