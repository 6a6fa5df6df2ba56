"""Truncated Newton steps, for many weights on few rows, where factoring H would dominate.

Conjugate gradients need only products H·v, which cost less than a gradient. Those are taken in
single precision, as they only choose the direction: J and its gradient stay in double precision.
"""

import math
from typing import Any

import numpy as np

from core.arrays import Matrix
from core.objective import Evaluation, Objective
from core.solvers.line_search import (
    MAX_LAST_DECREMENT,
    NEGLIGIBLE_DECREMENT,
    NewtonStep,
    has_stable_curvature,
)
from core.solvers.quasi_newton import QuasiNewtonSolver, estimate_hessian_cost
from core.weighting import apply_weights

MIN_TERM_COUNT = 48
MAX_ROWS_PER_TERM = 5
MAX_CONDITION_NUMBER = 1e7  # beyond it, single precision loses the penalty's curvature
CURVATURE_FRACTION = 0.1  # of that at W = 0, which the preconditioner assumes
MAX_FORCING = 0.1  # the residual's squared norm at which to truncate, over the gradient's
MAX_HIDDEN_DECREMENT = 1e-11  # squared


def suits_conjugate_gradients(J: Objective) -> bool:
    D, penalty = len(J.X), J.penalty
    if not (D >= MIN_TERM_COUNT and J.row_count <= MAX_ROWS_PER_TERM * D):
        return False
    if not penalty or penalty.basis is not None or not has_stable_curvature(J):
        return False
    strength = penalty.l2_strength
    return _compute_mean_squared_norm(J) + strength < MAX_CONDITION_NUMBER * min(strength, 1)


def _compute_mean_squared_norm(J: Objective) -> float:
    return float(np.average(np.einsum("dm,dm->m", J.X, J.X), weights=J.weights))


class ConjugateGradientSolver(QuasiNewtonSolver):
    """From the first step that takes longer than a Hessian would, it is a `QuasiNewtonSolver`."""

    def __init__(self, J: Objective) -> None:
        super().__init__()
        (R, D), single = J.shape, np.float32
        self.X: Any = J.X.astype(single)
        self.shares: Any = apply_weights(np.full(J.row_count, 1 / J.total_weight), J.weights)
        self.strengths: Any = np.tile(J.penalty_hessian.diagonal().astype(single), (R, 1))
        self.mean_squared_norm = _compute_mean_squared_norm(J)
        self.max_iterations = 15 + int(3 * estimate_hessian_cost(J))
        self.is_active, self.last_decrement = True, math.inf
        self.preconditioner: Any = None
        if J.row_count > D:  # with fewer rows, inverting takes longer than the iterations it saves
            scaled = self.X * np.sqrt(CURVATURE_FRACTION / max(R, 4) * self.shares).astype(single)
            block = scaled @ scaled.T + J.penalty_hessian
            self.preconditioner = np.linalg.inv(block).astype(single)

    def compute_step(self, J: Objective, point: Evaluation, step_size: float) -> NewtonStep:
        if not self.is_active:
            return super().compute_step(J, point, step_size)
        if self.allows_reuse and step_size > 0 and (step := self._solve_newton_system(J, point)):
            self.last_decrement = step.squared_decrement
            return step
        # A stand-in for H could miss the same flat direction. A step size of 0 asks for H itself.
        self.is_active = False
        return super().compute_step(J, point, 0)

    def _solve_newton_system(self, J: Objective, point: Evaluation) -> NewtonStep | None:
        """Solve H·x = −g / ‖g‖, or return None if that takes too many iterations."""
        P, g = np.hstack(point.probabilities), point.gradient
        squared_norm = float(np.vdot(g, g))
        if not squared_norm > 0:
            return None
        curvatures = ((P if len(P) > 1 else P * (1 - P)) * self.shares).astype(np.float32)
        P = P.astype(np.float32)
        residual: Any = (g / -math.sqrt(squared_norm)).astype(np.float32)
        x, p = np.zeros_like(residual), self._precondition(residual).copy()
        error = initial_error = float(np.vdot(residual, p))
        decrement = 0.0
        for _ in range(self.max_iterations):
            product = self._multiply_hessian(p, P, curvatures)
            if not ((curvature := float(np.vdot(p, product))) > 0 and error > 0):
                return None
            size = error / curvature
            x += size * p
            residual -= size * product
            decrement += size * error * squared_norm
            z = self._precondition(residual)
            previous_error, error = error, float(np.vdot(residual, z))
            forcing = MAX_FORCING * min(1, 10 * math.sqrt(decrement))
            if error < initial_error * max(forcing, NEGLIGIBLE_DECREMENT / decrement) and (
                decrement >= MAX_LAST_DECREMENT
                or squared_norm * self._bound_decrement(J, residual, P) < MAX_HIDDEN_DECREMENT
            ):
                direction = math.sqrt(squared_norm) * x.astype(float)
                return NewtonStep(
                    direction,
                    decrement,
                    False,
                    self.last_decrement,
                    can_lengthen=False,
                    is_truncated=True,
                )
            p *= error / previous_error
            p += z
        return None

    def _bound_decrement(self, J: Objective, residual: Matrix, P: Matrix) -> float:
        """Return about the most that rᵀH⁻¹r can be, as a truncated solve may miss a flat direction.

        The penalty curves every weight. A bias has only the data's curvature, which a change of
        the weights can cancel, at the cost of their penalty.
        """
        assert J.penalty
        bias_squares = np.square(residual[:, -1], dtype=float)
        squares = float(np.vdot(residual, residual)) + self.mean_squared_norm * bias_squares.sum()
        bias_curvatures = (P * (1 - P)) @ self.shares + 1e-30
        return float(squares / J.penalty.l2_strength + (bias_squares / bias_curvatures).sum())

    def _multiply_hessian(self, V: Matrix, P: Matrix, curvatures: Matrix) -> Matrix:
        Z = V.dot(self.X)
        if len(P) > 1:  # (diag(p) − ppᵀ)·z = p·(z − pᵀz)
            Z -= np.add.reduce(P * Z)
        Z *= curvatures
        product: Matrix = Z.dot(self.X.T)
        product += self.strengths * V
        return product

    def _precondition(self, V: Matrix) -> Matrix:
        return V if self.preconditioner is None else V.dot(self.preconditioner)
