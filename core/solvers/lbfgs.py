"""An inverse Hessian, corrected by the recent steps s and the changes y of the gradient."""

import numpy as np

from core.arrays import FloatArray, Vector, multiply_rows

MAX_PAIRS = 40


class CorrectedInverse:
    """L-BFGS in its compact form, whose time hardly depends on the number of pairs."""

    def __init__(self, size: int, hessian: FloatArray) -> None:
        """`hessian` is H, or one block that repeats along its diagonal, or each class's block."""
        self.base = np.linalg.inv(hessian)
        self.scale = 1.0  # of `base`: the curvature falls as the fit sharpens
        self.pair_count = 0
        self.S, self.Y = np.empty((2, MAX_PAIRS, size))
        self.curvatures = np.empty(MAX_PAIRS)  # sᵀy
        self.triangle = np.zeros((MAX_PAIRS, MAX_PAIRS))  # the inverse of S·Yᵀ's upper triangle

    def add_pair(self, s: Vector, y: Vector) -> None:
        if not (curvature := s.dot(y)) > 0:
            return
        k = self.pair_count % MAX_PAIRS  # a full memory starts again
        self.triangle[:k, k] = self.triangle[:k, :k].dot(self.S[:k].dot(y)) / -curvature
        self.triangle[k, k] = 1 / curvature
        self.S[k], self.Y[k], self.curvatures[k], self.pair_count = s, y, curvature, k + 1
        # Blocks lack the coupling between classes, so only their curvature can be too low.
        min_scale = 0.1 if self.base.ndim == 3 else 1
        self.scale = max(min_scale, curvature / y.dot(self._apply_base(y)))

    def apply(self, v: Vector) -> Vector:
        k = self.pair_count
        if k == 0:
            return self._apply_base(v)
        S, Y, triangle = self.S[:k], self.Y[:k], self.triangle[:k, :k]
        coefficients = triangle.dot(S.dot(v))
        partial = self.scale * self._apply_base(v - coefficients.dot(Y))
        corrections = (self.curvatures[:k] * coefficients - Y.dot(partial)).dot(triangle)
        return np.asarray(partial + corrections.dot(S))

    def _apply_base(self, v: Vector) -> Vector:
        rows = v.reshape(-1, self.base.shape[-1])
        if self.base.ndim == 2:
            return multiply_rows(rows, self.base).ravel()
        product: FloatArray = np.matvec(self.base, rows)
        product -= np.add.reduce(product) / len(product)  # the weights sum to zero across classes
        return product.ravel()
