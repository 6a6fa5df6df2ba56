"""Cross-entropy and squared error on the same eight students, the same for every visitor."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat

import numpy as np

import core
from core.arrays import IndexArray, Matrix, Vector
from core.objective import Objective
from core.optimizers import gradient_descent
from core.problem import prepare_problem
from logit_lab.analysis.landscape import CostGrid, make_grid
from logit_lab.datasets.catalog import load_bundled_dataset

RACE_LIMITS = (-5.0, 5.0, -6.0, 6.0)
RACE_STEP_COUNT, RACE_LEARNING_RATE = 100, 0.5


def load_students() -> tuple[Vector, IndexArray]:
    """The hours data, with two results swapped so that the optimum is finite."""
    data = load_bundled_dataset("hours")
    return data.X[:, 0], data.y[[0, 1, 2, 4, 3, 5, 6, 7]]


def compute_label_probabilities(curve: Sequence[float]) -> Vector:
    """Each student's p(their label), under σ(steepness · (hours − midpoint))."""
    (hours, y), (steepness, midpoint) = load_students(), curve
    return core.sigmoid((2 * y - 1) * steepness * (hours - midpoint))


@cache
def build_loss_surface(objective_class: Callable[..., Objective]) -> tuple[Objective, CostGrid]:
    hours, y = load_students()
    problem = prepare_problem(hours - hours.mean(), y)
    J = objective_class(problem.X, problem.Y)
    return J, CostGrid(RACE_LIMITS, J.cost(make_grid(RACE_LIMITS, 91)[:, None]))


def trace_descent(objective: Objective, start: Sequence[float]) -> Matrix:
    """Return (w, b) at each step."""
    W = np.array([start])
    return np.vstack(
        [W, *gradient_descent(repeat(objective, RACE_STEP_COUNT), W, RACE_LEARNING_RATE)]
    )
