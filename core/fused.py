"""The summed cross-entropy and the probabilities together, from one exponential for each score.

It is the arithmetic of `core.scores`, rearranged for speed.
"""

from typing import Any

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from core.scores import cross_entropy

FACTOR_COUNTS = {4: 8, 8: 32}  # by item size: numbers multiplied before one logarithm is taken
MAX_UNSHIFTED_SCORE = 9  # below it, subtracting the highest score would save no digit
MIN_FUSED_LOSS = 1e-3  # for each example; a smaller loss would lose digits to cancellation


def sum_examples(values: np.ndarray, weights: Vector | None) -> Any:
    return values.sum(axis=-1) if weights is None else values @ weights


@np.errstate(over="ignore", invalid="ignore")
def evaluate_scores(Z: FloatArray, Y: Matrix, weights: Vector | None) -> tuple[Any, FloatArray]:
    """Return Σ loss and P, for scores Z (…, R, m). Z is overwritten."""
    if len(Y) == 1:  # the loss is log(1 + e⁻ᶻ) + (1 − y)·z
        linear = Z[..., 0, :] @ (1 - Y[0] if weights is None else (1 - Y[0]) * weights)
        P = np.negative(Z)
        np.exp(P, out=P)
        P += 1
        total = sum_logarithms(P[..., 0, :], weights) + linear
        np.reciprocal(P, out=P)
    else:  # the loss is log Σ exp(z_k) − z_y
        if is_shifted := not Z.max(initial=0) < MAX_UNSHIFTED_SCORE:
            Z -= Z.max(axis=-2, keepdims=True)
        sums = (P := np.exp(Z)).sum(axis=-2)
        if not is_shifted and sums.min(initial=1) < 1e-4:  # only if the rows do not sum to zero
            return evaluate_scores(Z - Z.max(axis=-2, keepdims=True), Y, weights)
        linear = Z.reshape(*Z.shape[:-2], -1) @ (Y if weights is None else Y * weights).ravel()
        total = sum_logarithms(sums, weights) - linear
        P /= sums[..., None, :]
    least = MIN_FUSED_LOSS * (Y.shape[1] if weights is None else weights.sum())
    is_exact = (
        least < total < np.inf if Z.ndim == 2 else least < total.min() <= total.max() < np.inf
    )
    return total if is_exact else sum_examples(cross_entropy(Z, Y), weights), P


def sum_logarithms(values: FloatArray, weights: Vector | None) -> Any:
    """log a + log b = log ab, and a product takes a tenth of a logarithm's time."""
    if weights is None and values.nbytes > 16_000:
        count = FACTOR_COUNTS[values.itemsize]
        end = values.shape[-1] // count * count
        products = values[..., :end].reshape(*values.shape[:-1], count, end // count).prod(axis=-2)
        if products.max(initial=1) < np.inf:
            values = np.concatenate([products, values[..., end:]], axis=-1)
    return sum_examples(np.log(values), weights)
