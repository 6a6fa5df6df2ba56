"""Newton's step, and how far to follow it."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Matrix
from core.objective import Evaluation, Objective

MIN_STABLE_STRENGTH = 5e-8  # λ/m
MAX_LAST_DECREMENT, NEGLIGIBLE_DECREMENT = 1e-8, 1e-13  # squared
FIRST_RATE_BOUND = 1e-6  # with no rate yet, an exact step is taken to follow this decrement


class NewtonStep(NamedTuple):
    direction: Matrix  # −H⁻¹g
    squared_decrement: float  # gᵀH⁻¹g: twice the decrease in J, if J were quadratic
    is_exact: bool  # whether H was evaluated at this W
    previous_decrement: float = math.inf  # squared
    can_lengthen: bool = True
    is_truncated: bool = False  # whether it solves H·step = −g only approximately

    @property
    def is_superlinear(self) -> bool:
        return self.squared_decrement < self.previous_decrement / 100

    def predict_next_decrement(self) -> float:
        """Return the squared decrement after this step, if it keeps falling at the same rate."""
        decrement, previous = self.squared_decrement, self.previous_decrement
        if self.is_exact and previous == math.inf:
            previous = FIRST_RATE_BOUND
        return decrement**2 / previous if 0 <= decrement < previous < math.inf else math.inf

    def is_last(self, objective: Objective) -> bool:
        """Whether this step leaves nothing that is worth another pass over the examples."""
        is_small = (
            self.squared_decrement < MAX_LAST_DECREMENT
            and self.predict_next_decrement() < NEGLIGIBLE_DECREMENT
        )
        return is_small and has_stable_curvature(objective)


def has_stable_curvature(J: Objective) -> bool:
    """Whether an old Hessian can be trusted to show convergence.

    One example can make most of the curvature in some direction, and then saturate. That takes a
    large term, or a penalty too weak to give the direction curvature of its own.
    """
    strength = J.penalty.lam / J.penalty.total_weight if J.penalty else 0
    return strength > MIN_STABLE_STRENGTH and not J.has_large_terms


def choose_step_size(point: Evaluation, step: NewtonStep, previous_size: float) -> float:
    """Return the size to try first. The curvature falls as the fit sharpens, so 1 would fall short.

    From zero weights, 1 / (1 − R²) is exact for Gaussian classes. The factor tends to 1 with the
    decrement, so convergence stays quadratic.
    """
    if 0 < previous_size < 1 or point.cost < 1e-6 or not step.can_lengthen:
        return 1
    return 1 / (1 - min(0.6, 0.69 * step.squared_decrement / point.cost))


def search_line(
    objective: Objective,
    start: Evaluation,
    step: NewtonStep,
    step_size: float = 1.0,
    slack: float = 0.0,
) -> tuple[Evaluation, float]:
    """Shorten `step_size` until it meets the Armijo condition, with `slack` for rounding in J."""
    for _ in range(60):
        point = objective.evaluate(start.W + step_size * step.direction)
        if point.cost <= start.cost - 1e-4 * step_size * step.squared_decrement + slack + 1e-15:
            return point, step_size
        has_slope = point.gradient.size and not (objective.penalty and objective.penalty.l1_ratio)
        step_size *= _find_bend(start, point, step, step_size) if has_slope else 0.5
    return start, 0


def _find_bend(start: Evaluation, end: Evaluation, step: NewtonStep, step_size: float) -> float:
    """Return the fraction of the step at which the tangents of J at its two ends meet.

    That is ½ for a parabola. Where a saturated example turns J upward, it is the turning point, so
    that the next Hessian sees that example.
    """
    rise = step_size * float(np.vdot(end.gradient, step.direction))
    span = rise + step_size * step.squared_decrement
    fraction = (rise + start.cost - end.cost) / span if span > 0 else math.nan
    return min(fraction, 0.9) if fraction > 1e-3 else 0.1
