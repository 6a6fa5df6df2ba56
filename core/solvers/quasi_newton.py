"""Newton directions, with the Hessian reused for several steps where it is expensive.

With many weights a Hessian costs as much as dozens of gradients. So it is kept, with L-BFGS
corrections, until the steps since have cost as much as a new one. With K classes, cheaper stand-ins
come first: one block for all the classes, which is exact at W = 0, and then a block for each.
"""

import math

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from core.objective import Evaluation, Objective
from core.solvers.lbfgs import CorrectedInverse
from core.solvers.line_search import NewtonStep, has_stable_curvature
from core.weighting import apply_weights

DAMPING = 1e-14  # added to the diagonal, relative to it: just above rounding error
SINGLE_PRECISION_DAMPING = 1e-7
LOCAL_DECREMENT = 1e-4  # below this squared decrement, J is nearly quadratic
FINAL_DECREMENT = 1e-12
MIN_REUSE_COST = 2  # a Hessian's time, in gradients, from which it is reused or stood in for
MIN_INVERTED_SIZE = 48  # weights; with fewer, solving as well as inverting costs nothing
MIN_SAMPLED_HESSIAN_SIZE = 100_000  # rows × weights
BLOCK_DECREMENT = 0.05  # above it, saturated examples come back, which the blocks do not expect
BLOCK_MIXING = 1e-3  # of the mean block, so that a saturated class keeps some curvature


def estimate_hessian_cost(J: Objective) -> float:
    """Return the time to compute and solve with H, over that of a gradient. Times are in ns."""
    (R, D), m = J.shape, J.row_count
    n = R * D
    hessian = 30_000 + m * n * (0.6 + n / 60) + 8 * n**2 + n**3 / 60
    return hessian / _estimate_step_time(J)


def _estimate_blocks_cost(J: Objective) -> float:
    """The same for a block of each class."""
    (R, D), m = J.shape, J.row_count
    blocks = 30_000 + R * (5_000 + m * D * (0.6 + D / 60) + 8 * D**2 + D**3 / 8)
    return blocks / _estimate_step_time(J)


def _estimate_step_time(J: Objective) -> float:
    R, D = J.shape
    return 60_000 + J.row_count * (6 * R + D * (0.4 + R / 20)) + R * D**2 / 3


class QuasiNewtonSolver:
    def __init__(self) -> None:
        self.allows_reuse = True
        self.hessian: Matrix | None = None  # until there is one, `inverse` is that of blocks
        self.inverse: CorrectedInverse | None = None
        self.previous: tuple[Vector, Vector] | None = None  # W and the gradient
        self.decrements: list[float] = []  # squared, since H was computed
        self.block_age = 0  # steps since the blocks were computed

    def forget_steps(self) -> None:
        self.previous, self.decrements = None, []
        if self.inverse:
            self.inverse.pair_count = 0

    def compute_step(self, J: Objective, point: Evaluation, step_size: float) -> NewtonStep:
        w, g = point.W.ravel(), point.gradient.ravel()
        previous_decrement = self.decrements[-1] if self.decrements else math.inf
        is_reusable = self.allows_reuse and step_size > 0
        direction = self._reuse_hessian(J, point, step_size) if is_reusable else None
        if is_exact := direction is None:
            H = J.hessian(point.W, point.probabilities)
            self.hessian = regularize_hessian(H, len(J.Y), get_damping(J))
            self.inverse, self.decrements = None, []
            is_reused = len(g) > MIN_INVERTED_SIZE and estimate_hessian_cost(J) > MIN_REUSE_COST
            if is_reused and is_reusable and has_stable_curvature(J):
                self.inverse = CorrectedInverse(len(g), self.hessian)
            direction = self.inverse.apply(-g) if self.inverse else solve_equilibrated(H, -g)
        self.previous = w, g
        self.decrements.append(decrement := -float(g.dot(direction)))
        return NewtonStep(direction.reshape(point.W.shape), decrement, is_exact, previous_decrement)

    def _reuse_hessian(self, J: Objective, point: Evaluation, step_size: float) -> Vector | None:
        """Return the corrected direction, or None where a new Hessian is due."""
        w, g, decrements = point.W.ravel(), point.gradient.ravel(), self.decrements
        cost = estimate_hessian_cost(J)
        if self.hessian is None:
            if not (self.inverse or (len(J.Y) > 1 and cost > MIN_REUSE_COST)):
                return None
            min_step_count = 4 + cost / 2
        else:
            # A sample's Hessian is about as accurate as its optimum, so it serves the first step.
            is_large = J.X.size * len(J.Y) > MIN_SAMPLED_HESSIAN_SIZE
            is_local = decrements[-1] < LOCAL_DECREMENT if decrements else is_large
            if step_size < 1 or not (is_local or cost > MIN_REUSE_COST):
                return None
            min_step_count = 1 if is_local else 0.7 * cost
        if not self.inverse:
            H = compute_shared_hessian(J, point) if self.hessian is None else self.hessian
            self.inverse = CorrectedInverse(len(w), H)
        elif self.hessian is None and self._are_blocks_due(J, self.inverse.base.ndim == 2):
            self.inverse, self.block_age = (
                CorrectedInverse(len(w), compute_class_blocks(J, point)),
                0,
            )
        self.block_age += 1
        if self.previous:
            self.inverse.add_pair(w - self.previous[0], g - self.previous[1])
        direction = self.inverse.apply(-g)
        is_useful = (decrement := -g.dot(direction)) > 0 and (
            len(decrements) < min_step_count or self._is_on_schedule(decrement, cost)
        )
        return direction if is_useful else None

    def _are_blocks_due(self, J: Objective, is_first: bool) -> bool:
        """Whether the steps that new blocks would save take longer than the blocks."""
        recent = self.decrements[-3:]
        if len(recent) < 2 or recent[-1] > BLOCK_DECREMENT:
            return False
        cost = _estimate_blocks_cost(J)
        rate = min(0.7, (recent[-1] / recent[0]) ** (1 / (len(recent) - 1)))
        step_count = math.log(FINAL_DECREMENT / recent[-1]) / math.log(rate)
        if is_first:
            return 0.45 * step_count > cost
        return 0.2 * step_count > cost and self.block_age >= 3 + cost

    def _is_on_schedule(self, decrement: float, hessian_cost: float) -> bool:
        """Whether, at the recent rate, reuse finishes before new Hessians would."""
        recent = self.decrements[-4:]
        rate = (decrement / recent[0]) ** (1 / len(recent)) if decrement < recent[0] else 1
        hessian_count = 1.5 if decrement < LOCAL_DECREMENT else 4.5
        return bool(decrement * rate ** (hessian_count * (hessian_cost + 1)) < FINAL_DECREMENT)


def get_damping(J: Objective, damping: float = DAMPING) -> float:
    return damping if J.X.itemsize == 8 else SINGLE_PRECISION_DAMPING


def compute_shared_hessian(J: Objective, point: Evaluation) -> Matrix:
    """Return H's block as if each example's curvature were alike for all classes, as at W = 0."""
    total = np.zeros((len(J.X), len(J.X)))
    for P, (X, _, weights) in zip(point.probabilities, J.blocks, strict=True):
        curvatures = np.abs(1 - np.einsum("km,km->m", P, P)) / (len(P) - 1)
        weighted = X * np.sqrt(apply_weights(curvatures, weights))
        total += weighted @ weighted.T
    return regularize_hessian(total / J.total_weight + J.penalty_hessian, 1, get_damping(J))


def compute_class_blocks(J: Objective, point: Evaluation) -> FloatArray:
    """Return the blocks on H's diagonal, scaled as for weights that sum to zero across classes."""
    K, D = J.shape
    total = np.zeros((K, D, D))
    for P, (X, _, weights) in zip(point.probabilities, J.blocks, strict=True):
        floor = 1e-100 if P.itemsize == 8 else 1e-12  # it avoids slow subnormal products
        roots = np.sqrt(apply_weights(np.abs(P * (1 - P)), weights) + floor)
        for block, root in zip(total, roots, strict=True):
            weighted = X * root
            block += weighted.dot(weighted.T)
    total *= K / (K - 1) / J.total_weight
    floor_block = BLOCK_MIXING / K * total.sum(axis=0) + J.penalty_hessian
    total += regularize_hessian(floor_block, 1, get_damping(J) / BLOCK_MIXING)
    return total


def solve_equilibrated(H: Matrix, v: Vector) -> Vector:
    """An outlier can spread the diagonal over hundreds of decades, so it is scaled to 1 first."""
    diagonal = H.diagonal()
    if diagonal.max() < 1e6 * diagonal.min():
        return np.asarray(np.linalg.solve(H, v))
    scale = diagonal**-0.5
    return np.asarray(np.linalg.solve(H * scale * scale[:, None], v * scale) * scale)


def regularize_hessian(
    H: Matrix, R: int, damping: float = DAMPING, centered_terms: slice = slice(None)
) -> Matrix:
    """Make H positive definite in place, so that directions in which J is flat get no step."""
    D = len(H) // R
    if R > 1:
        # Adding one vector to every class's weights changes no probability. Curvature along
        # those directions keeps the weights summing to zero across classes.
        by_term = np.einsum("kjlj->klj", H.reshape(R, D, R, D))[:, :, centered_terms]  # a view
        by_term += by_term.trace() / R**2
    diagonal = H.reshape(-1, copy=False)[:: len(H) + 1]
    diagonal *= 1 + damping
    diagonal += 1e-30
    return H
