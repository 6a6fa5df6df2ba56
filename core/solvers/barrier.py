"""The optimum where some examples are extreme outliers, by an interior-point method.

The loss of an example at 1e30 is 0 on one side of the boundary and enormous on the other: in effect
a constraint, which Newton's quadratic model cannot see. A term −μ·asinh(margin) gives it a
logarithmic barrier, which is independent of its scale. The optimum is followed as μ → 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.arrays import BoolArray, FloatArray, Matrix
from core.functions import softmax
from core.objective import Evaluation, Objective
from core.penalty import Penalty
from core.progress import report_progress
from core.scores import compute_margins, expand_class_scores
from core.solvers.line_search import NewtonStep, search_line
from core.solvers.newton import Solution
from core.solvers.quasi_newton import DAMPING
from core.solvers.separation import is_near_separating_direction, proves_finite_optimum
from core.status import CONVERGED_GAP, Status
from core.weighting import apply_weights, select_weights

BARRIER_THRESHOLD = 1e2  # the size of whitened term from which an example gets a barrier
MAX_WEIGHT = 1e4  # roughly, in whitened units, where the data is separable
MAX_DECIDING_OPERATIONS = 3e8  # in each of hundreds of steps; beyond it they take many minutes
MAX_WARM_ITERATIONS = 30  # from a given start: about as many as a start from zeros needs
INITIAL_GAP, FINAL_GAP, GAP_REDUCTION = 1e-2, 1e-10, 10.0  # bounds on J − optimum


@dataclass(frozen=True, eq=False)
class BarrierObjective(Objective):
    """The mean of cross-entropy + μ·Σ barrier(margin), with derivatives exact at any margin."""

    mu: float = 0.0

    def data_loss(self, W: FloatArray) -> FloatArray:
        margins = compute_margins(W @ self.X, self.Y)
        barrier = -np.where(margins > 0, np.arcsinh(margins), margins)
        return super().data_loss(W) + self.mu * barrier.sum() / self.total_weight

    def gradient(self, W: Matrix) -> Matrix:
        is_label, P, margins = self._evaluate(W)
        slopes = np.where(
            is_label, 0, apply_weights(P, self.weights) + self.mu / np.hypot(1, margins.clip(min=0))
        )
        slopes -= is_label * slopes.sum(axis=0)
        return np.asarray(slopes[-len(W) :] @ self.X.T / self.total_weight)

    def compute_hessian_root(self, W: Matrix) -> Matrix:
        """Return A with AᵀA = H, a sum of curvature·(e_j − e_k)(e_j − e_k)ᵀ ⊗ xxᵀ over j < k."""
        is_label, P, margins = self._evaluate(W)
        radii = np.hypot(1, margins.clip(min=0))
        barrier_roots = np.sqrt(self.mu * margins.clip(min=0) / radii) / radii
        unit, blocks = np.eye(len(P))[:, -len(W) :], []
        for j, k in combinations(range(len(P)), 2):
            report_progress()
            barrier_root = is_label[j] * barrier_roots[k] + is_label[k] * barrier_roots[j]
            weighted = self.X * np.hypot(
                np.sqrt(apply_weights(P[j] * P[k], self.weights)), barrier_root
            )
            blocks.append(np.kron(unit[j] - unit[k], np.linalg.qr(weighted.T, mode="r")))
        return np.asarray(np.vstack(blocks) / np.sqrt(self.total_weight))

    def _evaluate(self, W: Matrix) -> tuple[BoolArray, Matrix, Matrix]:
        """Return one-hot labels, probabilities and margins, each with a row for every class."""
        Z = expand_class_scores(W @ self.X)
        Y = self.Y if len(W) > 1 else np.vstack([1 - self.Y, self.Y])
        return Y == 1, softmax(Z, axis=0), compute_margins(Z, Y)


@dataclass(frozen=True, eq=False)
class SplitObjective(Objective):
    """J as a weighted sum of parts, so that only outliers pay for the barrier's arithmetic."""

    parts: tuple[Objective, ...] = ()

    def data_loss(self, W: FloatArray) -> FloatArray:
        return np.asarray(
            sum(p.data_loss(W) * p.total_weight for p in self.parts) / self.total_weight
        )

    def gradient(self, W: Matrix) -> Matrix:
        total = sum(part.gradient(W) * part.total_weight for part in self.parts) / self.total_weight
        return np.asarray(total + (self.penalty.gradient(W) if self.penalty else 0))

    def evaluate(self, W: Matrix) -> Evaluation:
        """The line search needs only the cost."""
        return Evaluation(W, float(self.cost(W)))

    def compute_step(self, W: Matrix) -> tuple[NewtonStep, bool]:
        """Return Newton's step, and whether H is far enough from singular to trust it.

        An outlier's curvature can exceed the rest by 1e20, and adding the two would erase the rest.
        So H is never formed: square roots of its parts are stacked, and factored by QR.
        """
        R, D = W.shape
        H, roots = np.zeros((W.size, W.size)), []
        if self.penalty:
            H += np.kron(np.eye(R), self.penalty.hessian(D))
        for part in self.parts:
            fraction = part.total_weight / self.total_weight
            if isinstance(part, BarrierObjective):
                roots.append(np.sqrt(fraction) * part.compute_hessian_root(W))
            else:
                H += fraction * part.hessian(W)
        scale = np.sqrt(H.diagonal()) + 1e-15
        values, vectors = np.linalg.eigh(H / scale / scale[:, None])
        root = np.vstack([*roots, np.sqrt(values.clip(min=0))[:, None] * vectors.T * scale])
        if R > 1:  # J is constant where every class's weights change alike, so add curvature there
            smallest = np.abs(root).max(axis=0).reshape(R, D).min(axis=0)
            root = np.vstack([root, np.tile(np.diag(1 + smallest), R)])
        sizes = np.abs(root).max(axis=0) + 1e-15
        damping = np.sqrt(DAMPING) * scale + DAMPING * sizes + 1e-15
        factor = np.linalg.qr(np.vstack([root, np.diag(damping)]) / sizes, mode="r")
        inverse = np.linalg.inv(factor) / sizes[:, None]  # H⁻¹ = inverse @ inverse.T
        u = self.gradient(W).ravel() @ inverse
        step = NewtonStep(-(inverse @ u).reshape(W.shape), float(u @ u), True)
        return step, bool(np.linalg.norm(damping[:, None] * inverse) < 0.5)


def minimize_with_barrier(
    objective: Objective,
    compute_cost_bound: Callable[[Matrix], float],
    start: Matrix | None,
    max_iterations: int,
) -> Solution:
    """Minimize a whitened `objective` that has outliers.

    The optimum may need more cancellation at an outlier than floating point has, once the weights
    are converted back. So the result has the optimum's cost and status, and the iterate with the
    lowest `compute_cost_bound`, which is J plus its rounding error.
    """
    is_outlier = np.abs(objective.X).max(axis=0) > BARRIER_THRESHOLD
    basis, X = _isolate_outliers(objective.X)
    penalty = objective.penalty
    if penalty and penalty.basis is not None:
        penalty = replace(penalty, basis=basis @ penalty.basis)
    isolated = replace(objective, X=X, penalty=penalty)
    if start is not None:
        start = np.linalg.solve(basis.T, start.T).T
        max_iterations = min(max_iterations, MAX_WARM_ITERATIONS)
    solution, iterates = _follow_path(isolated, is_outlier, max_iterations, start)
    W = solution.W @ basis
    if abs(compute_cost_bound(W) - solution.cost) < 1e-9:
        return solution._replace(W=W)
    if start is not None:
        return solution._replace(W=W, status=Status.STEP_LIMIT)
    other, other_iterates = _follow_path(objective, is_outlier, max_iterations)
    candidates = [np.zeros(objective.shape), *(W @ basis for W in iterates), *other_iterates]
    if solution.status is Status.STEP_LIMIT and other.status is Status.CONVERGED:
        solution = other
    return solution._replace(W=min(candidates, key=compute_cost_bound))


def decide_with_barrier(objective: Objective, solution: Solution, max_iterations: int) -> Solution:
    """Settle the status of an undecided `solution`, with a barrier on every example.

    Newton's direction ignores saturated margins, and may lower them. The barrier's raises them all.
    """
    R, D = objective.shape
    if max(1, R * (R - 1) // 2) * objective.row_count * D**2 > MAX_DECIDING_OPERATIONS:
        return solution
    other, _ = _follow_path(objective, np.ones(objective.row_count, bool), max_iterations)
    return min(solution, other, key=lambda each: each.cost)._replace(status=other.status)


def _isolate_outliers(X: Matrix) -> tuple[Matrix, Matrix]:
    """Return B and B @ X, in which each of the largest outliers is large in one more term only.

    An outlier that is large in several terms would make the Hessian singular in floating point.
    This is Gaussian elimination with complete pivoting.
    """
    basis, X, rows = np.eye(len(X)), X.copy(), list(range(len(X)))
    while len(rows) > 1 and (sizes := np.abs(X[rows])).max() > BARRIER_THRESHOLD:
        index, example = np.unravel_index(sizes.argmax(), sizes.shape)
        pivot_row = rows.pop(index)
        multipliers = X[rows, example] / X[pivot_row, example]
        basis[rows] -= np.outer(multipliers, basis[pivot_row])
        remainder = X[rows] - np.outer(multipliers, X[pivot_row])
        X[rows] = np.where(np.abs(remainder) > 1e-15 * np.abs(X[rows]), remainder, 0)
    return basis, X


def _follow_path(
    objective: Objective, is_outlier: BoolArray, max_iterations: int, start: Matrix | None = None
) -> tuple[Solution, list[Matrix]]:
    """Return the best solution, and the minimizer at each μ. A `start` skips to the last μ."""
    W, gap = (np.zeros(objective.shape), INITIAL_GAP) if start is None else (start, FINAL_GAP)
    iterates = []
    inliers, is_separable, proven_W = objective.select_examples(~is_outlier), False, None
    smoothed = _add_barrier(objective, is_outlier, gap)
    for _ in range(max_iterations):
        if is_separable:  # the barrier alone would drive the weights to infinity
            smoothed = replace(
                smoothed, penalty=Penalty(gap / MAX_WEIGHT**2, 1, np.eye(W.shape[1]))
            )
        step, is_nonsingular = smoothed.compute_step(W)
        previous = smoothed.evaluate(W)
        (W, cost, *_), step_size = search_line(smoothed, previous, step)
        step_size *= cost < previous.cost
        if not (objective.penalty or is_separable):
            is_separable = any(
                is_near_separating_direction(objective, d) for d in (step.direction, W)
            )
            if is_separable:  # restart, since W may already be far beyond MAX_WEIGHT
                W = np.zeros(objective.shape)
                continue
        if step_size == 1:
            W = _extrapolate(smoothed, W, cost, step.direction)
        # One margin that is still doubling adds about gap / margin count to the squared decrement.
        if step.squared_decrement > 0.1 * gap / _count_margins(objective, is_outlier) and step_size:
            continue
        is_finite = bool(objective.penalty) or proves_finite_optimum(inliers, W, step.direction)
        # Rounding can end the path before FINAL_GAP, so an earlier proof is kept.
        if is_finite and is_nonsingular and step.squared_decrement < gap < CONVERGED_GAP / 2:
            proven_W = W
        if gap > 2 * FINAL_GAP:
            iterates.append(W)
            gap /= GAP_REDUCTION
            smoothed = _add_barrier(objective, is_outlier, gap)
        elif is_separable or is_finite or not step_size:
            break
    iterates.append(W)
    if not (objective.penalty or is_separable):  # saturated margins hide separation from the step
        is_separable = is_near_separating_direction(objective, W, max_violation=np.inf)
    if is_separable or proven_W is None:
        status = Status.SEPARABLE if is_separable else Status.STEP_LIMIT
        W = min(iterates, key=lambda W: float(objective.cost(W)))
    else:
        status, W = Status.CONVERGED, proven_W
    return Solution(W, float(objective.cost(W)), status), iterates


def _count_margins(objective: Objective, is_outlier: BoolArray) -> int:
    return int(np.count_nonzero(is_outlier)) * max(1, len(objective.Y) - 1)


def _add_barrier(objective: Objective, is_outlier: BoolArray, gap: float) -> SplitObjective:
    """Return J with the barrier whose minimizer is within `gap` of the optimum."""
    X, Y = objective.X, objective.Y
    mu = gap * objective.total_weight / _count_margins(objective, is_outlier)
    weights = select_weights(objective.weights, is_outlier)
    outliers = BarrierObjective(X[:, is_outlier], Y[:, is_outlier], None, weights, mu)
    inliers = replace(objective, penalty=None).select_examples(~is_outlier)
    parts = tuple(part for part in (outliers, inliers) if part.row_count)
    return SplitObjective(X, Y, objective.penalty, objective.weights, parts)


def _extrapolate(objective: Objective, W: Matrix, cost: float, direction: Matrix) -> Matrix:
    """Lengthen a full step while the cost falls: Newton's step only doubles a barrier's margin."""
    for exponent in range(1, 60):
        new_W = W + 4.0**exponent * direction
        if not (new_cost := float(objective.cost(new_W))) < cost - 1e-15:
            break
        W, cost = new_W, new_cost
    return W
