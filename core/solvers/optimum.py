"""The optimum at one λ or several, in the terms that the caller trains on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import FloatArray, IndexArray, Matrix, Vector
from core.features import FeatureTransform
from core.objective import Objective
from core.penalty import Penalty
from core.progress import report_progress
from core.scores import cross_entropy
from core.solvers.barrier import decide_with_barrier, minimize_with_barrier
from core.solvers.newton import Solution, SolverOptions, minimize
from core.solvers.proximal_newton import minimize_along_path
from core.solvers.whitening import Whitening, is_well_conditioned, whiten
from core.status import CONVERGED_GAP, Status


@dataclass(frozen=True, eq=False)
class Optimum:
    """`W` applies to the terms of `features`, and `cost` was evaluated there.

    Those are the training terms, unless rounding on them would lose the fit, as on the fifth power
    of a year. They are then the solver's centered terms, and `training_W` is only approximate.
    """

    features: FeatureTransform
    is_centered: bool
    training_W: Matrix
    centered_W: Matrix | None  # None where the solver worked on the training terms
    cost: float
    status: Status
    collinear_terms: IndexArray  # those whose weights are not unique; −1 is the bias

    @property
    def W(self) -> Matrix:
        return (
            self.centered_W if self.is_centered and self.centered_W is not None else self.training_W
        )


def find_optima(
    examples: Matrix,
    features: FeatureTransform,
    objective: Objective,
    lams: Vector,
    options: SolverOptions,
) -> list[Optimum]:
    """Return the optimum at each λ: [0], or positive and ascending from that of `objective`."""
    penalty = objective.penalty
    if penalty and penalty.l1_ratio:
        return [
            _make_optimum(features, each, _verify_cost(objective.replace_lam(lam), each))
            for lam, each in zip(
                lams.tolist(), minimize_along_path(objective, lams, options), strict=True
            )
        ]
    if penalty and is_well_conditioned(objective):
        solutions = _follow_lams(
            lambda lam, start: minimize(objective.replace_lam(lam), start, options), lams
        )
        if all(solution.status is Status.CONVERGED for solution in solutions):
            return [_make_optimum(features, each, each.cost) for each in solutions]
    whitening = whiten(examples, features, objective)
    solutions = _follow_lams(
        lambda lam, start: _solve(whitening, examples, lam, start, options), lams
    )
    W = np.array([solution.W for solution in solutions])
    expected_costs = np.array([solution.cost for solution in solutions])
    with np.errstate(over="ignore", invalid="ignore"):
        training_W, centered_W = W @ whitening.to_training, W @ whitening.to_centered
        penalties = np.zeros(len(W))
        if penalty:
            penalties = lams * Penalty(1, objective.total_weight).cost(training_W)
        costs = bounds = objective.data_loss(training_W) + penalties
        if whitening.has_outliers:  # scores that are mere rounding error can match by chance
            losses = [_compute_loss_bound(each, objective) for each in training_W]
            bounds = penalties + losses
    # At degree 1 the reported weights are the same in either basis, so no error need be tolerated.
    tolerance = 1e-10 if features.degree == 1 else 1e-8
    if is_centered := not np.abs([costs, bounds] - expected_costs).max() < tolerance:
        features = whitening.centered_transform
        if whitened_penalty := whitening.objective.penalty:
            penalties = lams / whitened_penalty.lam * whitened_penalty.cost(W)
        costs = replace(objective, X=features.transform(examples)).data_loss(centered_W) + penalties
    return [
        Optimum(
            features,
            is_centered,
            training_W[i],
            centered_W[i],
            float(costs[i]),
            _get_status(solution, costs[i]),
            whitening.collinear_terms,
        )
        for i, solution in enumerate(solutions)
    ]


def _follow_lams(solve: Callable[[float, Matrix | None], Solution], lams: Vector) -> list[Solution]:
    """Solve from the largest λ down, each time from an extrapolation of the solutions so far."""
    solutions: list[Solution] = []
    path: list[tuple[float, Matrix]] = []
    for lam in lams[::-1].tolist():
        report_progress(len(solutions) / len(lams))
        log_lam = math.log(lam or 1)
        solution = solve(lam, _extrapolate_path(path[-6:], log_lam) if path else None)
        if path and solution.status is not Status.CONVERGED:  # the start may have been far off
            solution = solve(lam, None)
        solutions.insert(0, solution)
        path.append((log_lam, solution.W))
    return solutions


def _make_optimum(features: FeatureTransform, solution: Solution, cost: float) -> Optimum:
    """For a solution on the training terms themselves."""
    status, no_terms = _get_status(solution, cost), np.empty(0, dtype=np.intp)
    return Optimum(features, False, solution.W, None, cost, status, no_terms)


def _verify_cost(objective: Objective, solution: Solution) -> float:
    """Undoing the centering can lose the fit to rounding, but only on large terms."""
    is_reliable = solution.status is Status.CONVERGED and not objective.has_large_terms
    return solution.cost if is_reliable else float(objective.cost(solution.W))


def _solve(
    whitening: Whitening, examples: Matrix, lam: float, start: Matrix | None, options: SolverOptions
) -> Solution:
    objective = whitening.objective.replace_lam(lam)
    if not whitening.has_outliers:
        solution = minimize(objective, start, options)
        if solution.is_undecided:
            return decide_with_barrier(objective, solution, options.max_iterations)
        return solution
    centered = replace(objective, X=whitening.centered_transform.transform(examples))

    def compute_cost_bound(W: Matrix) -> float:
        loss = _compute_loss_bound(W @ whitening.to_centered, centered)
        return float(loss + (objective.penalty.cost(W) if objective.penalty else 0))

    return minimize_with_barrier(objective, compute_cost_bound, start, options.max_iterations)


def _compute_loss_bound(W: Matrix, objective: Objective) -> FloatArray:
    """Return the mean loss with every score moved against its label by its rounding error."""
    X, Y = objective.X, objective.Y
    errors = np.finfo(float).eps * np.abs(W) @ np.abs(X)
    losses = cross_entropy(W @ X - errors * (2 * Y - 1), Y)
    return np.asarray(np.average(losses, weights=objective.weights))


def _get_status(solution: Solution, actual_cost: float) -> Status:
    if solution.status is Status.CONVERGED and not abs(actual_cost - solution.cost) < CONVERGED_GAP:
        return Status.STEP_LIMIT
    return solution.status


def _extrapolate_path(known: list[tuple[float, Matrix]], x: float) -> FloatArray:
    """Evaluate the Lagrange polynomial through `known` at x, dropping points if it is unstable."""
    nodes, values = zip(*known, strict=True)
    coefficients = [math.prod([(x - b) / (a - b) for b in nodes if b != a]) for a in nodes]
    if sum(map(abs, coefficients)) > 300:
        return _extrapolate_path(known[1:], x)
    return np.asarray(np.array(values).T.dot(coefficients).T, order="C")
