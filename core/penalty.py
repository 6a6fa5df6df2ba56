"""The elastic net penalty: L2, L1, or a mix of the two."""

from dataclasses import dataclass

import numpy as np

from core.arrays import FloatArray, Matrix


@dataclass(frozen=True, eq=False)
class Penalty:
    """λ/m · (ρ·Σ|w| + (1 − ρ)/2 · Σw²), where m is `total_weight` and ρ is `l1_ratio`.

    The bias, W's last column, is not penalized. |w| has no derivative at 0, so `gradient` and
    `hessian` are those of the L2 part, and `shrink_weights` applies the L1 part.
    """

    lam: float
    total_weight: float
    basis: Matrix | None = None  # in the solver's coordinates, w = W @ basis
    l1_ratio: float = 0.0

    @property
    def l1_strength(self) -> float:
        return self.l1_ratio * self.lam / self.total_weight

    @property
    def l2_strength(self) -> float:
        return (1 - self.l1_ratio) * self.lam / self.total_weight

    def cost(self, W: FloatArray) -> FloatArray:
        """For one W, or for each of a stack of them."""
        w = W[..., :-1] if self.basis is None else W @ self.basis
        cost: FloatArray = self.l2_strength / 2 * np.einsum("...rd,...rd->...", w, w)
        return cost + self.l1_strength * np.abs(w).sum(axis=(-2, -1)) if self.l1_ratio else cost

    def gradient(self, W: Matrix) -> Matrix:
        """(1 − ρ)·(λ/m)·w, and 0 for the bias."""
        gradient = self.l2_strength * W
        if self.basis is not None:
            return np.asarray(gradient @ self.basis @ self.basis.T)
        gradient[:, -1] = 0
        return gradient

    def evaluate(self, W: Matrix) -> tuple[float, Matrix]:
        """`cost` and `gradient` together."""
        gradient = self.gradient(W)
        is_plain = self.basis is None and not self.l1_ratio
        return float(np.vdot(W, gradient) / 2 if is_plain else self.cost(W)), gradient

    def hessian(self, column_count: int) -> Matrix:
        """For one row of W. The gradient is linear, so this is its value at the identity."""
        return self.gradient(np.eye(column_count))

    def shrink_weights(self, W: Matrix, alpha: float) -> Matrix:
        """The proximal step: move each weight toward 0 by α·ρ·λ/m, and stop at 0."""
        shrinkage = W.clip(-alpha * self.l1_strength, alpha * self.l1_strength)
        shrinkage[:, -1] = 0
        return W - shrinkage
