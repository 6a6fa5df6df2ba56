"""Training step by step, with every step kept."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import FloatArray, IndexArray, LabelArray, Matrix, Vector
from core.batches import count_draws, generate_batches
from core.full_batch import FullBatchObjective
from core.model import Model
from core.objective import Objective
from core.optimizers import OPTIMIZERS
from core.problem import Problem, prepare_problem
from core.progress import report_progress
from core.status import Status
from core.validation import (
    MAX_SEED,
    MAX_STEPS,
    validate_array_size,
    validate_integer,
    validate_non_negative,
)
from core.weighting import ClassWeight

MAX_FRAMES = 2_000
MAX_WEIGHT = 1e100  # a run stops before a weight passes this, while its square is still finite


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    optimizer: str
    learning_rate: float
    batch_size: int | None  # None where every step sees every example
    seed: int
    history: FloatArray  # W after 0, 1, 2, … updates: (steps + 1, R, d + 1)
    overflowed: bool  # whether it stopped early, at MAX_WEIGHT
    known_costs: Vector  # of the first steps, where the gradients gave them for free

    @property
    def classes(self) -> LabelArray:
        return self.problem.classes

    @property
    def steps(self) -> int:
        return len(self.history) - 1

    @cached_property
    def frames(self) -> IndexArray:
        """The steps to show: all of them up to 2,000; past that the first 500, then ever fewer."""
        if self.steps <= MAX_FRAMES:
            return np.arange(self.steps + 1)
        gaps = np.linspace(0, 1, MAX_FRAMES - 499) ** 2 * (self.steps - MAX_FRAMES)
        thinned = np.arange(500, MAX_FRAMES + 1) + gaps.round().astype(np.intp)
        return np.concatenate([np.arange(500), thinned])

    @cached_property
    def costs(self) -> Vector:
        """J at each of `frames`."""
        known, rest = np.split(self.frames, [np.searchsorted(self.frames, len(self.known_costs))])
        return np.append(
            np.take(self.known_costs, known), self.problem.objective.cost(self.history[rest])
        )

    @cached_property
    def status(self) -> Status:
        return self.at(self.steps).status

    def at(self, step: int) -> Model:
        """The model after this many updates."""
        W = self.history[validate_integer("step", step, 0, self.steps)]
        has_overflowed = self.overflowed and step == self.steps
        threshold = -math.inf if has_overflowed else self._divergence_threshold
        return Model.from_weights(self.problem, W, threshold)

    def iterate_batches(self) -> Iterator[IndexArray]:
        """Yield the examples behind the update from step 0, from step 1, …"""
        if self.batch_size is None:
            return repeat(np.arange(self.problem.objective.row_count))
        return generate_batches(self.problem.objective, self.batch_size, self.seed)

    @cached_property
    def _divergence_threshold(self) -> float:
        """The starting cost, plus an allowance for the optimizer's noise."""
        initial_cost = float(self.problem.objective.cost(self.history[0]))
        if self.batch_size is not None:
            return initial_cost + math.log(len(self.classes))
        return initial_cost + OPTIMIZERS[self.optimizer].cost_fluctuation


def descend(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float | None = None,
    steps: int = 200,
    lam: float = 0.0,
    degree: int = 1,
    standardize: bool = False,
    optimizer: str = "batch",
    batch_size: int = 16,
    start: ArrayLike | None = None,
    seed: int = 0,
    *,
    l1_ratio: float = 0.0,
    sample_weight: ArrayLike | None = None,
    class_weight: ClassWeight = None,
    terms: Sequence[str] = (),
) -> Run:
    """Train from `start` (zeros by default) for `steps` updates.

    Without a learning rate, one is chosen that converges on this data. `start` is (R, d + 1): for
    each row, the weights as the optimizer sees them and then the bias. `seed` orders the batches.
    """
    problem = prepare_problem(
        X,
        y,
        lam,
        degree,
        standardize,
        l1_ratio=l1_ratio,
        sample_weight=sample_weight,
        class_weight=class_weight,
        terms=terms,
    )
    return train(problem, learning_rate, steps, optimizer, batch_size, start, seed)


def train(
    problem: Problem,
    learning_rate: float | None = None,
    steps: int = 200,
    optimizer: str = "batch",
    batch_size: int = 16,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> Run:
    """`descend`, on data that is already prepared."""
    if optimizer not in OPTIMIZERS:
        raise ValueError(f"optimizer must be one of {', '.join(OPTIMIZERS)}, not {optimizer!r}.")
    steps = validate_integer("steps", steps, 0, MAX_STEPS)
    seed = validate_integer("seed", seed, 0, MAX_SEED)
    method, J = OPTIMIZERS[optimizer], problem.objective
    method.validate_penalty(J)
    size = method.get_batch_size(
        validate_integer("batch_size", batch_size, 1, 10**9), count_draws(J)
    )
    W = make_starting_weights(J, start)
    validate_array_size(f"{steps:,} steps of {W.size:,} weights", steps * W.size)
    if learning_rate is None:
        learning_rate = method.compute_default_rate(J, W, size)
    if validate_non_negative("learning_rate", learning_rate) == 0:
        raise ValueError("learning_rate must be above 0; got 0.")

    full_batch = FullBatchObjective(J, W)
    objectives: Iterator[Objective] = repeat(full_batch)
    if size is not None:
        objectives = map(J.select_batch, generate_batches(J, size, seed))
    alpha: Any = np.array(float(learning_rate))  # NumPy would convert a float at every step
    updates = full_batch.recorder.follow(method.rule(objectives, W, alpha))
    history = _record_history(W, updates, steps, J.X.size * len(W))
    overflowed = len(history) <= steps
    return Run(
        problem,
        optimizer,
        float(learning_rate),
        size,
        seed,
        history,
        overflowed,
        full_batch.compute_costs(history),
    )


def make_starting_weights(objective: Objective, start: ArrayLike | None) -> Matrix:
    if start is None:
        return np.zeros(objective.shape)
    W, (R, D) = np.array(start, dtype=float), objective.shape
    if W.size != R * D:
        raise ValueError(
            f"start must have {R * D} elements, shape ({R}, {D}) with the bias last; "
            f"got shape {W.shape}."
        )
    if not (is_valid := np.abs(W.ravel()) < MAX_WEIGHT).all():
        raise ValueError(
            f"start must be finite with absolute values below {MAX_WEIGHT:g}; "
            f"got {W.flat[is_valid.argmin()]} at index {is_valid.argmin()}."
        )
    W = W.reshape(R, D)
    # Under L1 the rows need not sum to zero, and a shift would move weights away from 0.
    return W if R == 1 or (objective.penalty and objective.penalty.l1_ratio) else W - W.mean(axis=0)


@np.errstate(over="ignore", invalid="ignore")  # steps that overflow are truncated below
def _record_history(
    W: Matrix, updates: Iterator[Matrix], steps: int, operations_per_step: int
) -> FloatArray:
    history = np.empty((steps + 1, *W.shape))
    history[0] = W
    stride = max(1, min(128, 20_000_000 // operations_per_step))
    for first in range(1, steps + 1, stride):
        report_progress(first / steps)
        chunk = history[first : first + stride]
        chunk[:] = list(islice(updates, len(chunk)))
        is_within_limit = np.abs(chunk).max(axis=(1, 2)) < MAX_WEIGHT
        if not is_within_limit.all():
            return history[: first + is_within_limit.argmin()].copy()
    return history
