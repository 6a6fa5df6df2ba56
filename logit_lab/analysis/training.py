"""Runs of descent, with the automatic learning rate and run length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context
from typing import Any

import numpy as np

import core
from core import Run, Status
from core.arrays import FloatArray, IndexArray, Vector
from core.batches import count_draws
from core.descent import make_starting_weights, train
from core.optimizers import OPTIMIZERS, compute_safe_rate
from core.problem import Problem
from logit_lab.analysis.cache import cached
from logit_lab.analysis.problems import get_problem
from logit_lab.analysis.resources import check_resource_limits, get_limits
from logit_lab.analysis.splits import Split
from logit_lab.limits import InputError
from logit_lab.settings.schema import ModelSettings, PinnedRun, TrainingSettings

DEFAULT_STEP_COUNT, MIN_AUTOMATIC_STEP_COUNT, NEWTON_STEP_COUNT = 1_000, 200, 20
STEP_COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000)
INTERACTIVE_OPERATIONS = 5e9  # an automatic run length above the minimum stays within this


@dataclass(frozen=True, eq=False)
class TrainingRun:
    split: Split
    model: ModelSettings  # with `standardize` resolved
    training: TrainingSettings  # with `learning_rate` and `step_count` resolved
    run: Run
    operation_count: float

    def get_weights(self, steps: IndexArray) -> FloatArray:
        """A run that overflowed stays where it stopped."""
        return self.run.history[np.minimum(steps, self.run.steps)]


def compute_run(split: Split, model: ModelSettings, training: TrainingSettings) -> TrainingRun:
    model = replace(model, standardize=split.is_standardized(model))
    return _train(split, model, resolve_training(split, model, training))


def compute_converging_run(split: Split, model: ModelSettings) -> TrainingRun:
    """Run batch descent at the automatic rate, beyond `DEFAULT_STEP_COUNT` if it needs to."""
    step_count = _choose_step_count(split, model, TrainingSettings(), 1, math.inf)
    return compute_run(split, model, TrainingSettings(step_count=step_count))


def compute_pinned_runs(current: TrainingRun, pins: Sequence[PinnedRun]) -> list[TrainingRun]:
    """Run each pin on the current run's data, for as many steps."""
    split, step_count = current.split, current.training.step_count or 0
    pins = [replace(pin, training=replace(pin.training, step_count=step_count)) for pin in pins]
    operation_count = sum(
        _estimate_operations(split, p.model, p.training, step_count) for p in pins
    )
    check_resource_limits(
        current.operation_count + operation_count, 0, "Lower the run length, or unpin a run."
    )
    return [compute_run(split, pin.model, pin.training) for pin in pins]


def resolve_training(
    split: Split, model: ModelSettings, training: TrainingSettings
) -> TrainingSettings:
    rate = training.learning_rate or compute_automatic_rate(split, model, training)
    step_count = training.step_count or _choose_step_count(split, model, training, rate)
    return replace(training, learning_rate=rate, step_count=step_count)


def compute_automatic_rate(split: Split, model: ModelSettings, training: TrainingSettings) -> float:
    training = replace(training, learning_rate=None, step_count=None)
    return _compute_default_rate(split, get_problem(split, model), training)


@cached
def _compute_default_rate(split: Split, problem: Problem, training: TrainingSettings) -> float:
    """Rounded down to two digits, for working by hand."""
    J, optimizer = problem.objective, OPTIMIZERS[training.optimizer]
    start = make_starting_weights(J, _get_start(training, math.prod(J.shape), split.seed))
    batch_size = optimizer.get_batch_size(training.batch_size, count_draws(J))
    rate = optimizer.compute_default_rate(J, start, batch_size)
    return float(Context(2, ROUND_DOWN).create_decimal(repr(rate)))


def _choose_step_count(
    split: Split,
    model: ModelSettings,
    training: TrainingSettings,
    rate: float,
    max_count: float = DEFAULT_STEP_COUNT,
) -> int:
    """Return enough steps to converge, as far as that stays quick and within the work limit.

    `max_count` does not apply to real data that is standardized.
    """
    required: float = DEFAULT_STEP_COUNT
    minimum = MIN_AUTOMATIC_STEP_COUNT
    if OPTIMIZERS[training.optimizer].uses_hessian:
        required = minimum = (
            NEWTON_STEP_COUNT if training.learning_rate or rate == 1 else round(50 / rate)
        )
    elif model.degree == 1:
        estimate = _estimate_step_count(get_problem(split, replace(model, lam=0.0, l1_ratio=0.0)))
        is_unbounded = split.is_real and split.is_standardized(model)
        required = max(minimum, estimate if is_unbounded else min(max_count, estimate))
    size = split.get_size(split.get_terms(model))
    affordable_step_counts = [
        count
        for count in STEP_COUNTS
        if (count <= minimum or size.estimate_run_operations(count) < INTERACTIVE_OPERATIONS)
        and _estimate_operations(split, model, training, count) <= get_limits().max_operations
    ] or [1]
    return next((n for n in affordable_step_counts if n >= required), affordable_step_counts[-1])


def limit_step_count(split: Split, model: ModelSettings, step_count: int) -> int:
    """Return `step_count`, or fewer if a run that the visitor cannot shorten would be refused."""
    return min(step_count, _choose_step_count(split, model, TrainingSettings(), 1))


@cached
def _estimate_step_count(problem: Problem) -> float:
    """Near the optimum the gap shrinks by (1 − αμ)² a step, where μ is the least curvature."""
    if problem.optimum.status is not Status.CONVERGED:
        return DEFAULT_STEP_COUNT
    curvatures: Any = np.linalg.eigvalsh(problem.objective.hessian(problem.optimum.training_W))
    least_curvature = float(curvatures[curvatures > 1e-12].min(initial=1))
    return math.log(1e4) / (2 * compute_safe_rate(problem.objective) * least_curvature)


def _estimate_operations(
    split: Split, model: ModelSettings, training: TrainingSettings, step_count: int
) -> float:
    size, optimizer = split.get_size(split.get_terms(model)), OPTIMIZERS[training.optimizer]
    batch_size = optimizer.get_batch_size(training.batch_size, size.row_count)
    run_operations = size.estimate_run_operations(step_count, optimizer.uses_hessian, batch_size)
    return size.estimate_fit_operations() + run_operations


def _get_start(training: TrainingSettings, weight_count: int, seed: int) -> Vector | None:
    if training.initialization == "random":
        return np.random.RandomState(seed).standard_normal(weight_count).round(2)
    if training.initialization == "zero" or not training.initial_weights:
        return None
    if len(training.initial_weights) != weight_count:
        raise InputError(
            f"Starting weights must be {weight_count} numbers: each class's w, then its b."
        )
    return np.array(training.initial_weights)


@cached
def _train(split: Split, model: ModelSettings, training: TrainingSettings) -> TrainingRun:
    problem, step_count = get_problem(split, model), training.step_count or 0
    weight_count = math.prod(problem.objective.shape)
    try:
        OPTIMIZERS[training.optimizer].validate_penalty(problem.objective)
    except ValueError as error:
        raise InputError(str(error)) from error
    operation_count = _estimate_operations(split, model, training, step_count)
    advice = "Lower the run length, the degree or the size."
    check_resource_limits(operation_count, step_count * weight_count, advice)
    start = _get_start(training, weight_count, split.seed)
    run = train(
        problem,
        training.learning_rate,
        step_count,
        training.optimizer,
        training.batch_size,
        start,
        split.seed,
    )
    return TrainingRun(split, model, training, run, operation_count)


@cached
def train_two_row_softmax(run: Run, factor: int) -> Run:
    """Train softmax on the data of a two-class `run`, at `factor` times λ and α / `factor`."""
    problem = replace(run.problem, Y=core.one_hot(run.problem.y, 2), lam=factor * run.problem.lam)
    return train(problem, run.learning_rate / factor, run.steps)
