"""A run's numbers at each frame that the player can show."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from core import Run
from core.arrays import FloatArray, IndexArray, Matrix, Vector
from core.optimizers import OPTIMIZERS
from core.progress import report_progress
from core.scores import compute_probabilities
from logit_lab.analysis.cache import cached
from logit_lab.analysis.problems import get_test_objective
from logit_lab.analysis.training import TrainingRun

NEIGHBORHOOD = 12  # steps on each side of the current one that are never thinned out


@dataclass(frozen=True, eq=False)
class Playback:
    source: TrainingRun
    steps: IndexArray
    W: FloatArray
    costs: Vector
    accuracies: Vector
    test_losses: Vector | None


def compute_playback(source: TrainingRun, step: int) -> Playback:
    """A long run is thinned, except around `step`, so that the visitor can move by single steps."""
    thinned, last = _evaluate_frames(source), source.run.steps
    if len(thinned.steps) > last:
        return thinned
    return _add_neighborhood(thinned, min(step, last))


@cached
def _evaluate_frames(source: TrainingRun) -> Playback:
    return _evaluate_steps(source, source.run.frames, source.run.costs)


@cached
def _add_neighborhood(thinned: Playback, step: int) -> Playback:
    source = thinned.source
    nearby = np.arange(step - NEIGHBORHOOD, step + NEIGHBORHOOD + 1).clip(0, source.run.steps)
    if not len(steps := np.setdiff1d(nearby, thinned.steps)):
        return thinned
    extra = _evaluate_steps(
        source, steps, source.run.problem.objective.cost(source.get_weights(steps))
    )
    indices = np.searchsorted(thinned.steps, steps)
    merged: dict[str, Any] = {
        name: np.insert(values, indices, getattr(extra, name), axis=0)
        for name, values in vars(thinned).items()
        if isinstance(values, np.ndarray)
    }
    return replace(thinned, **merged)


def _evaluate_steps(source: TrainingRun, steps: IndexArray, costs: Vector) -> Playback:
    problem, W = source.run.problem, source.get_weights(steps)
    test = get_test_objective(source.split, problem.features)
    accuracies = problem.compute_accuracy(problem.features, W)
    return Playback(source, steps, W, costs, accuracies, test.data_loss(W) if test else None)


@cached
def compute_cost_parts(playback: Playback) -> tuple[Vector, Vector]:
    """Return the data loss and the penalty at each frame."""
    J = playback.source.run.problem.objective
    penalties = J.penalty.cost(playback.W) if J.penalty else np.zeros(len(playback.W))
    losses = playback.costs - penalties
    # Subtraction is free, but loses the data loss where the penalty dwarfs it.
    is_inexact = penalties > 1e6 * losses
    losses[is_inexact] = J.data_loss(playback.W[is_inexact])
    return losses, penalties


@cached
def compute_gradients(playback: Playback) -> FloatArray:
    return np.array(list(map(playback.source.run.problem.objective.gradient, playback.W)))


@cached
def find_batch_rows(playback: Playback) -> IndexArray:
    """Return the data set's rows in the batch that each frame is about to use, padded with −1."""
    source = playback.source
    rows = np.full((len(playback.steps), source.run.batch_size or 0), -1)
    batches = source.run.iterate_batches()
    for row, gap in zip(rows, np.diff(playback.steps, prepend=-1), strict=True):
        batch = next(islice(batches, gap - 1, None))
        row[: len(batch)] = source.split.training_row_indices[batch]
    return rows


@cached
def explain_direction(run: Run, step: int) -> tuple[str, list[Matrix], Matrix | None]:
    """Return the update's direction: its formula with {} for each operand, those, and its value."""
    explain = OPTIMIZERS[run.optimizer].explain_direction
    if explain is None:
        return "", [], None
    gradients = []
    for t in range(step + 1):
        report_progress(t / (step + 1))
        gradients.append(run.problem.objective.gradient(run.history[t]))
    return explain(
        np.array(gradients), (run.history[max(step - 1, 0)] - run.history[step]) / run.learning_rate
    )


def compute_norms(W: FloatArray) -> Vector:
    """‖w‖ at each frame, without the bias."""
    return np.asarray(np.hypot.reduce(W[:, :, :-1].reshape(len(W), -1), axis=1, initial=0))


def compute_example_gradients(playback: Playback) -> FloatArray:
    """Return each example's (p − y)·x, of shape (frames, m, R, D)."""
    problem = playback.source.run.problem
    residuals = compute_probabilities(playback.W @ problem.X) - problem.Y
    if (weights := problem.objective.weights) is not None:
        residuals *= weights / weights.mean()
    return np.asarray(np.einsum("frm,dm->fmrd", residuals, problem.X))
