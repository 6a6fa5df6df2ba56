"""Seeded, stratified splits of the examples.

A row with an integer weight is split as its copies would be, so that a table of counts has every
pattern on both sides. A row with any other weight goes whole to one side.
"""

from collections.abc import Callable

import numpy as np

from core.arrays import BoolArray, IndexArray, Matrix, Vector
from core.weighting import apply_weights

MAX_COPIES = 2_000_000  # with more, each row's copies are divided by a random draw


def _shuffle_classes(y: IndexArray, seed: int) -> list[IndexArray]:
    rng = np.random.RandomState(seed)
    return [rng.permutation(np.flatnonzero(y == k)) for k in np.flatnonzero(np.bincount(y))]


def make_stratified_mask(y: IndexArray, fraction: float, seed: int = 0) -> BoolArray:
    """Select `fraction` of each class, always leaving it one unselected example."""
    mask = np.zeros(len(y), dtype=bool)
    if fraction > 0:
        for indices in _shuffle_classes(y, seed):
            mask[indices[: min(round(fraction * len(indices)), len(indices) - 1)]] = True
    return mask


def assign_folds(y: IndexArray, fold_count: int, seed: int = 0) -> IndexArray:
    """Return each example's fold. A class's only example gets −1, and is always trained on."""
    folds = np.empty(len(y), dtype=np.intp)
    folds[np.concatenate(_shuffle_classes(y, seed))] = np.arange(len(y)) % fold_count
    return np.where(np.bincount(y)[y] > 1, folds, -1)


def compute_test_weights(
    y: IndexArray, weights: Vector | None, fraction: float, seed: int = 0
) -> Vector:
    """Return the part of each row's weight that is held out."""
    parts = _divide_weights(
        y,
        weights,
        [fraction],
        seed,
        lambda labels: make_stratified_mask(labels, fraction, seed) - 1,
    )
    return np.asarray(parts[0])


def compute_fold_weights(
    y: IndexArray, weights: Vector | None, fold_count: int, seed: int = 0
) -> Matrix:
    """Return the part of each row's weight in each fold: (fold_count, m)."""
    return _divide_weights(
        y,
        weights,
        [1 / fold_count] * fold_count,
        seed,
        lambda labels: assign_folds(labels, fold_count, seed),
    )


def _divide_weights(
    y: IndexArray,
    weights: Vector | None,
    fractions: list[float],
    seed: int,
    assign_parts: Callable[[IndexArray], np.ndarray],
) -> Matrix:
    part_indices = np.arange(len(fractions))[:, None]
    if weights is None or (weights % 1).any():
        return apply_weights(np.asarray(assign_parts(y) == part_indices, dtype=float), weights)
    if weights.sum() <= MAX_COPIES:
        rows = np.repeat(np.arange(len(y)), weights.astype(np.intp))
        return np.array(
            [np.bincount(rows, mask, len(y)) for mask in assign_parts(y[rows]) == part_indices]
        )
    movable = weights.astype(np.int64)
    movable[np.unique(y, return_index=True)[1]] -= 1  # every class keeps a copy for training
    draws = np.random.default_rng(seed).multinomial(
        movable, [*fractions, max(0, 1 - sum(fractions))]
    )
    return draws.T[:-1].astype(float)
