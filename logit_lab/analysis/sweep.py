"""The optimum at every λ."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core import Status
from core.arrays import Vector
from core.problem import Problem
from core.regularization import (
    RegularizationPath,
    append_optimal_bias,
    compute_regularization_path,
    cross_validate,
)
from logit_lab.analysis.cache import cached
from logit_lab.analysis.landscape import CostGrid, make_grid
from logit_lab.analysis.problems import LIMIT_ADVICE, get_problem, get_test_objective
from logit_lab.analysis.resources import ProblemSize, check_resource_limits, get_limits
from logit_lab.analysis.splits import Split
from logit_lab.datasets.dataset import Dataset
from logit_lab.limits import InputError
from logit_lab.settings.schema import ModelSettings

FOLD_COUNT = 5
DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def make_log_stops(low: int, high: int) -> list[float]:
    """Return round numbers from 10^low to 10^high, ten to a decade."""
    return [float(f"{d}e{power}") for power in range(low, high) for d in DECADE] + [10.0**high]


def make_lam_stops(data: Dataset) -> list[float]:
    """Return 0, then ten decades that end in heavy underfitting at this size."""
    total_weight = max(len(data.y), 1) if data.weights is None else data.weights.sum()
    high = min(12, math.ceil(math.log10(total_weight or 1)) + 2)
    return [0, *make_log_stops(high - 10, high)]


@dataclass(frozen=True, eq=False)
class Sweep:
    problem: Problem  # unpenalized
    path: RegularizationPath
    training_losses: Vector
    test_losses: Vector | None
    accuracies: Vector


def compute_sweep(split: Split, model: ModelSettings, sweep_lam: float | None = None) -> Sweep:
    """Sweep the round values of λ, and also the model's own λ and `sweep_lam`."""
    problem = get_problem(split, replace(model, lam=0.0))
    stops = compute_round_path(split, problem)
    extra_lams = sorted({model.lam, sweep_lam or 0}.difference(stops.lams.tolist()))
    return _evaluate_path(split, problem, stops, tuple(extra_lams))


@cached
def compute_l2_sweep(split: Split, sweep: Sweep) -> Sweep:
    """The same data and values of λ, under the L2 penalty."""
    problem = replace(sweep.problem, l1_ratio=0.0)
    return _evaluate_path(split, problem, compute_regularization_path(problem, sweep.path.lams), ())


def insert_optimum(path: RegularizationPath, problem: Problem, lam: float) -> RegularizationPath:
    index = int(np.searchsorted(path.lams, lam))
    optima = [*path.optima[:index], problem.replace_lam(lam).optimum, *path.optima[index:]]
    return RegularizationPath(np.insert(path.lams, index, lam), optima)


def _estimate_operations(size: ProblemSize, lam_count: int) -> float:
    per_lam = 3 * size.estimate_newton_operations() + 3 * size.estimate_gradient_operations()
    return size.estimate_fit_operations() + lam_count * per_lam


@cached
def compute_round_path(split: Split, problem: Problem) -> RegularizationPath:
    """Large data gets fewer values of λ, so that the sweep fits the work limit."""
    size, (zero, *stops) = (
        split.get_size(problem.features.terms),
        make_lam_stops(split.dataset),
    )
    strides = (
        s
        for s in (1, 2, 5, 10)
        if _estimate_operations(size, 100 // s) <= get_limits().max_operations
    )
    stride = next(strides, 20)
    check_resource_limits(_estimate_operations(size, 100 // stride), 0, LIMIT_ADVICE)
    return compute_regularization_path(problem, np.array([zero, *stops[::stride]], dtype=float))


@cached
def _evaluate_path(
    split: Split, problem: Problem, path: RegularizationPath, extra_lams: tuple[float, ...]
) -> Sweep:
    for lam in extra_lams:
        path = insert_optimum(path, problem, lam)
    training = problem.make_training_objective(path.features)
    test = get_test_objective(split, path.features)
    test_losses = test.data_loss(path.W) if test else None
    return Sweep(
        problem,
        path,
        training.data_loss(path.W),
        test_losses,
        problem.compute_accuracy(path.features, path.W),
    )


@cached
def compute_validation_losses(split: Split, problem: Problem) -> tuple[Vector, Vector]:
    """Return each positive round λ, and its mean held-out loss over folds of the training rows."""
    lams, features = compute_round_path(split, problem).lams[1:], problem.features
    operation_count = _estimate_operations(
        split.get_size(features.terms), (1 + FOLD_COUNT) * len(lams)
    )
    check_resource_limits(operation_count, 0, LIMIT_ADVICE)
    try:
        return lams, cross_validate(problem, lams, FOLD_COUNT, split.seed)
    except ValueError as error:
        raise InputError(str(error)) from error


@cached
def compute_loss_grid(split: Split, problem: Problem) -> CostGrid:
    """The data loss over two weights, each point with its best bias, which is not penalized."""
    path, J = compute_round_path(split, problem), problem.objective
    w = path.training_W[:, 0, :2]
    if problem.optimum.status is not Status.CONVERGED:
        w = w[path.lams >= J.total_weight / 5_000]
    (x, y), radius = (w[0] / 3).tolist(), 1.15 * (float(np.hypot(*w.T).max()) or 1)
    limits = x - radius, x + radius, y - radius, y + radius
    side = int(np.clip(math.sqrt(3e8 / (J.row_count * 200)), 25, 81))
    per_point = 10 * split.get_size(problem.features.terms).estimate_gradient_operations()
    check_resource_limits(side**2 * per_point, 0, "Use fewer rows.")
    return CostGrid(limits, J.data_loss(append_optimal_bias(J, make_grid(limits, side))))
