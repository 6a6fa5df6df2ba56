"""Evidence, checked on every example, that a finite optimum does or does not exist."""

import numpy as np

from core.arrays import Matrix
from core.objective import Objective
from core.scores import compute_margins

TIE_TOLERANCE = 1e-13  # a margin this small, relative to the terms of its sum, is a tie
MAX_PROJECTIONS = 8
MAX_LOCAL_MARGIN_CHANGE = 0.25


def is_near_separating_direction(
    objective: Objective, direction: Matrix, max_violation: float = 1e-5
) -> bool:
    """Whether `direction`, or a correction of it, raises some margin and lowers none.

    A solver's direction leaves ties slightly negative. Relative margins down to −`max_violation`
    are therefore projected to zero, and the result is checked again on every example.
    """
    X, Y, constraints = objective.X, objective.Y, np.empty((0, direction.size))
    min_size = 1e-6 * np.abs(direction).max()
    for _ in range(MAX_PROJECTIONS):
        sizes, blocks = np.abs(direction).max(axis=0), []
        if not sizes.max() > min_size:
            return False
        for X_block, Y_block, _ in objective.blocks:
            margins = compute_margins(direction @ X_block, Y_block)
            blocks.append(margins / (sizes @ np.abs(X_block) + sizes.max()))
            if not len(constraints) and blocks[-1].min() < -max_violation:
                return False
        margins = np.hstack(blocks)
        if margins.min() >= -TIE_TOLERANCE:
            return bool(margins.max() > 1e-6)
        lowest = np.argsort(margins, axis=None)[: direction.size]
        k, i = np.unravel_index(lowest[margins.flat[lowest] < -TIE_TOLERANCE], margins.shape)
        signs = Y[:, i].T - np.eye(len(Y))[k] if len(Y) > 1 else np.ones((len(i), 1))
        rows = signs[:, :, None] * (X[:, i] / np.abs(X[:, i]).max(axis=0).clip(min=1)).T[:, None]
        constraints = np.vstack([constraints, rows.reshape(len(i), -1)])
        correction = np.linalg.lstsq(constraints, constraints @ direction.ravel(), TIE_TOLERANCE)[0]
        direction = direction - correction.reshape(direction.shape)
    return False


def proves_finite_optimum(objective: Objective, W: Matrix, newton_direction: Matrix) -> bool:
    """Whether an exact Newton step from `W` changes every unsaturated margin by little.

    The probabilities that the step predicts then stay positive, and they make the gradient zero.
    By Stiemke's lemma no separating direction exists. On separable data, Newton's step keeps
    raising the smallest separated margins by about 1.
    """
    for X, Y, _ in objective.blocks:
        changes = np.abs(compute_margins(newton_direction @ X, Y))
        if changes.max() > MAX_LOCAL_MARGIN_CHANGE:
            allowance = np.maximum(MAX_LOCAL_MARGIN_CHANGE, 1e-3 * compute_margins(W @ X, Y))
            if (changes > allowance).any():
                return False
    return True
