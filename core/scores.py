"""What the scores Z (…, R, m) say about each example.

The sigmoid model (R = 1) and softmax (R = K) differ only here, so the objective is written once.
"""

import numpy as np

from core.arrays import FloatArray, IndexArray, Matrix, Vector
from core.functions import one_hot, sigmoid, softmax


def encode_targets(y: IndexArray, R: int) -> Matrix:
    """Return the labels in the layout of the scores: one row of 0s and 1s, or R one-hot rows."""
    return y[None].astype(float) if R == 1 else one_hot(y, R)


def compute_probabilities(Z: FloatArray) -> FloatArray:
    """One probability for each score."""
    return sigmoid(Z) if Z.shape[-2] == 1 else softmax(Z, axis=-2)


def expand_class_scores(Z: Matrix) -> Matrix:
    """One row for each class. The sigmoid model is softmax with class 0's score held at 0."""
    return np.vstack([np.zeros_like(Z), Z]) if len(Z) == 1 else Z


def predict_classes(Z: FloatArray) -> IndexArray:
    """The class with the highest score. With two classes a tie, z = 0, goes to class 1."""
    R = Z.shape[-2]
    if R > 2:
        return np.asarray(Z.argmax(axis=-2))
    return (Z[..., -1, :] >= (Z[..., 0, :] if R == 2 else 0)).astype(np.intp)


def cross_entropy(Z: FloatArray, Y: Matrix) -> FloatArray:
    """−log p of each example's own class: log Σ exp(z_k) − z_y.

    Computing it from the scores keeps it exact where p would round to 0 or 1.
    """
    if len(Y) == 1:
        z = Z[..., 0, :] * (1 - 2 * Y[0])  # the negated margin
        if z.max() > (700 if z.itemsize == 8 else 80):  # eᶻ would overflow
            return np.asarray(np.logaddexp(0, z))
        return np.asarray(np.log1p(np.exp(z, out=z), out=z))  # the same, in a fifth of the time
    Z = Z - Z.max(axis=-2, keepdims=True)
    loss: FloatArray = np.log(np.exp(Z).sum(axis=-2)) - np.einsum("...km,km->...m", Z, Y)
    return loss


def compute_margins(Z: Matrix, Y: Matrix) -> Matrix:
    """By how much the score of each example's own class exceeds each class's."""
    return Z * (2 * Y - 1) if len(Y) == 1 else (Z * Y).sum(axis=0) - Z


def compute_log_odds(Z: Matrix, k: int) -> Vector:
    """Of class k against all the others."""
    Z = expand_class_scores(Z)
    log_odds: Vector = Z[k] - np.logaddexp.reduce(np.delete(Z, k, axis=0))
    return log_odds
