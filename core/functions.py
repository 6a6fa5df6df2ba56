"""From scores to probabilities and back, each function beside its derivative."""

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import FloatArray, Matrix


@np.errstate(over="ignore")  # e⁻ᶻ may overflow to ∞, and 1/∞ = 0 is the right answer
def sigmoid(z: ArrayLike) -> FloatArray:
    """σ(z) = 1 / (1 + e⁻ᶻ)."""
    p: FloatArray = 1.0 / (1.0 + np.exp(-np.asarray(z, dtype=float)))
    return p


def sigmoid_derivative(z: ArrayLike) -> FloatArray:
    """σ′(z) = σ(z)(1 − σ(z)), with 1 − σ(z) taken as σ(−z) to avoid cancellation."""
    return sigmoid(z) * sigmoid(-np.asarray(z, dtype=float))


@np.errstate(divide="ignore")
def odds(p: ArrayLike) -> FloatArray:
    """p / (1 − p)."""
    p = np.asarray(p, dtype=float)
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("A probability must lie between 0 and 1.")
    return np.asarray(p / (1 - p))


@np.errstate(divide="ignore")
def logit(p: ArrayLike) -> FloatArray:
    """The log-odds log(p / (1 − p)), the inverse of the sigmoid."""
    return np.log(odds(p))


@np.errstate(divide="ignore")
def logit_derivative(p: ArrayLike) -> FloatArray:
    """d logit / dp = 1 / (p (1 − p))."""
    p = np.asarray(p, dtype=float)
    return np.asarray(1 / (p * (1 - p)))


def softmax(z: ArrayLike, axis: int = -1) -> FloatArray:
    """p_k = exp(z_k) / Σ exp(z_j). Subtracting the highest score first prevents overflow."""
    z = np.asarray(z, dtype=float)
    p: FloatArray = np.exp(z - z.max(axis=axis, keepdims=True))
    p /= p.sum(axis=axis, keepdims=True)
    return p


def softmax_jacobian(p: ArrayLike) -> Matrix:
    """∂p_k/∂z_i = p_k (1[i = k] − p_i), as the matrix diag(p) − ppᵀ."""
    p = np.asarray(p, dtype=float)
    jacobian: Matrix = np.diag(p) - np.outer(p, p)
    return jacobian


def one_hot(y: ArrayLike, K: int) -> FloatArray:
    """A 1 at each label's index among K zeros: (K,) for one label, (K, m) for m of them."""
    return np.equal.outer(np.arange(K), np.asarray(y)).astype(float)


def log_loss(y: ArrayLike, p: ArrayLike) -> FloatArray:
    """−log p where y = 1, and −log(1 − p) where y = 0."""
    p = np.asarray(p, dtype=float)
    with np.errstate(divide="ignore"):
        return -np.log(np.where(np.asarray(y) == 1, p, 1 - p))


def squared_error(y: ArrayLike, p: ArrayLike) -> FloatArray:
    """(p − y)²."""
    return np.asarray((np.asarray(p, dtype=float) - np.asarray(y, dtype=float)) ** 2)


def zero_one_loss(y: ArrayLike, p: ArrayLike) -> FloatArray:
    """1 where the predicted class, which is 1 from p = 0.5 up, is not y."""
    return np.asarray((np.asarray(p, dtype=float) >= 0.5) != np.asarray(y), dtype=float)
