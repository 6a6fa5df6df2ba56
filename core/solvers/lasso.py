"""The minimum of a quadratic plus an L1 penalty, by an active-set method.

With the signs fixed, the penalty is linear, so one linear system gives the minimum. The method
alternates that solve with changes to the set of nonzero weights, and so ends on exact zeros.
"""

import numpy as np

from core.arrays import BoolArray, IndexArray, Matrix, Vector

MAX_BREAKPOINTS = 12  # step sizes that one search compares
MAX_IGNORED_DECREASE = 1e-14


def minimize_quadratic(
    H: Matrix, g: Vector, w: Vector, thresholds: Vector, max_iterations: int | None = None
) -> tuple[Vector, bool]:
    """Minimize gᵀ(x − w) + ½(x − w)ᵀH(x − w) + Σ thresholds·|x|.

    Return x, and whether it is done.
    """
    diagonal = np.abs(H.diagonal())
    if 1e-4 < diagonal.min() <= diagonal.max() < 1e2:
        return _minimize_scaled(H, g, w, thresholds, max_iterations)
    scale = np.sqrt(diagonal)
    x, is_done = _minimize_scaled(
        H / scale / scale[:, None], g / scale, w * scale, thresholds / scale, max_iterations
    )
    return x / scale, is_done


def _minimize_scaled(
    H: Matrix, g: Vector, w: Vector, thresholds: Vector, max_iterations: int | None
) -> tuple[Vector, bool]:
    x, slopes, is_free, limits = w, g, thresholds == 0, thresholds * (1 + 1e-12) + 1e-16
    is_solved = False  # whether x is the minimum for its own signs
    for _ in range(max_iterations or 20 + 4 * len(w)):
        is_active = np.logical_or(x, is_free)
        entering = ((np.abs(slopes) > limits) > is_active).nonzero()[0]
        if is_solved and not len(entering):
            return x, True
        signs = np.sign(x)
        signs[entering] = -np.sign(slopes[entering])
        step = _solve_for_signs(H, slopes + thresholds * signs, signs, is_active, entering)
        if is_solved and not step[entering].any():
            # Rounding can leave H indefinite, and the solve then rejects a weight that must enter.
            if (moved := _move_one_weight(H, slopes, x, thresholds)) is None:
                return x, True
            x, slopes, is_solved = moved, g + H.dot(moved - w), False
            continue
        is_crossing = (x + step) * signs * thresholds < 0
        is_solved = not np.count_nonzero(is_crossing)
        x = x + step if is_solved else _search_path(H, slopes, x, step, is_crossing, thresholds)
        slopes = g + H.dot(x - w)
    return x, max_iterations is None and _move_one_weight(H, slopes, x, thresholds) is None


def _move_one_weight(H: Matrix, slopes: Vector, x: Vector, thresholds: Vector) -> Vector | None:
    """Return x after the best change of a single weight, or None if none is worth making."""
    curvatures = np.abs(H.diagonal())
    targets, shrinkage = x - slopes / curvatures, thresholds / curvatures
    targets -= targets.clip(-shrinkage, shrinkage)
    decreases = curvatures * (targets - x) ** 2
    if decreases.max() < MAX_IGNORED_DECREASE:
        return None
    return np.where(np.arange(len(x)) == decreases.argmax(), targets, x)


def _solve_for_signs(
    H: Matrix, slopes: Vector, signs: Vector, is_active: BoolArray, entering: IndexArray
) -> Vector:
    """A weight that would leave 0 against its sign stays at 0, and the rest are solved again."""
    is_active[entering] = True
    while True:
        step, active = np.zeros(len(H)), is_active.nonzero()[0]
        step[active] = np.linalg.solve(H.take(active, 0).take(active, 1), -slopes[active])
        if step.dot(slopes) > 0:  # rounding has made a flat direction's curvature negative
            step = -step
        if not len(entering) or not len(opposed := entering[(step * signs)[entering] < 0]):
            return step
        is_active[opposed] = False


def _search_path(
    H: Matrix, slopes: Vector, x: Vector, step: Vector, is_crossing: BoolArray, thresholds: Vector
) -> Vector:
    """Follow `step`, holding each weight at 0 once it gets there, to the best point found."""
    arrivals = np.full(len(x), np.inf)
    arrivals[is_crossing] = crossings = -x[is_crossing] / step[is_crossing]
    crossings.sort()
    sizes = np.array([*crossings[:: 1 + len(crossings) // MAX_BREAKPOINTS].tolist(), 1])[:, None]
    points = np.where(arrivals <= sizes, 0, x + sizes * step)
    moves = points - x
    values = ((moves @ H / 2 + slopes) * moves).sum(axis=1) + np.abs(points) @ thresholds
    return np.asarray(points[values.argmin()])
