"""Softmax regression on the bundled 8×8 digits. All visitors share these results."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from core import Model, Run
from core.arrays import FloatArray, IndexArray, Matrix, Vector
from core.descent import train
from core.objective import Objective
from core.problem import Problem, prepare_problem
from core.regularization import RegularizationPath, compute_regularization_path
from core.solvers.newton import SolverOptions
from core.splits import make_stratified_mask
from logit_lab.analysis.sweep import insert_optimum
from logit_lab.datasets.catalog import load_bundled_dataset

MAX_INK = 16  # a block of 4×4 inked pixels
DIGITS_TEST_FRACTION = 0.25
DIGITS_STEP_COUNT, DIGITS_LEARNING_RATE = 200, 0.5
DIGITS_LAMS = np.array([float(f"{d}e{power}") for power in range(-2, 4) for d in (1, 2, 5)] + [1e4])


@dataclass(frozen=True, eq=False)
class Digits:
    problem: Problem
    test: Objective
    test_images: Matrix  # with ink from 0 to 1
    test_labels: IndexArray
    examples: Matrix  # one image of each digit, in order


@cache
def load_digits() -> Digits:
    data = load_bundled_dataset("digits")
    X, is_test = data.X / MAX_INK, make_stratified_mask(data.y, DIGITS_TEST_FRACTION)
    options = SolverOptions(allows_single_precision=False)  # the same digits in every host
    problem = replace(prepare_problem(X[~is_test], data.y[~is_test]), solver_options=options)
    test = problem.make_data_objective(problem.features, X[is_test], data.y[is_test])
    return Digits(problem, test, X[is_test], data.y[is_test], X[:10])


@lru_cache(32)
def fit_digits(lam: float) -> Model:
    return Model.from_optimum(load_digits().problem.replace_lam(lam))


@lru_cache(32)
def train_digits(lam: float) -> tuple[Run, Vector]:
    """Return a run with momentum, and its test accuracy at each step."""
    problem = load_digits().problem.replace_lam(lam)
    rate = min(DIGITS_LEARNING_RATE, problem.objective.total_weight / (lam or 1))
    run = train(problem, rate, DIGITS_STEP_COUNT, "momentum")
    return run, load_digits().test.accuracy(run.history)


@cache
def _compute_round_path() -> RegularizationPath:
    return compute_regularization_path(load_digits().problem, DIGITS_LAMS)


@lru_cache(32)
def sweep_digits(lam: float) -> tuple[RegularizationPath, FloatArray]:
    """Return the optimum at each round λ and at a positive `lam`, and its test accuracy."""
    path = _compute_round_path()
    if lam and lam not in path.lams:
        path = insert_optimum(path, load_digits().problem, lam)
    return path, load_digits().test.accuracy(path.training_W)
