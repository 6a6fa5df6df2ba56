"""Squared error through a sigmoid: the loss that cross-entropy is better than."""

import numpy as np

from core.arrays import FloatArray, Matrix
from core.functions import sigmoid, sigmoid_derivative, squared_error
from core.objective import Objective


class SquaredError(Objective):
    """The mean of (p − y)², for two classes and with no penalty."""

    def data_loss(self, W: FloatArray) -> FloatArray:
        return self.compute_mean(lambda Z, Y: squared_error(Y, sigmoid(Z))[..., 0, :], W)

    def gradient(self, W: Matrix) -> Matrix:
        """The mean of 2(p − y)·σ′(z)·x. σ′ makes it vanish for a confident mistake."""
        Z = W @ self.X
        slopes = 2 * (sigmoid(Z) - self.Y) * sigmoid_derivative(Z)
        return np.asarray(slopes @ self.X.T / self.total_weight)
