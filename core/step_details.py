"""Every intermediate value of one step of a run, for checking by hand."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.arrays import IndexArray, Matrix, Vector
from core.descent import Run
from core.scores import compute_probabilities, cross_entropy


@dataclass(frozen=True, eq=False)
class StepDetails:
    example_indices: IndexArray  # the batch
    X: Matrix
    Y: Matrix
    Z: Matrix
    P: Matrix
    losses: Vector
    weights: Vector | None  # of the examples
    W: Matrix
    penalty_gradient: Matrix  # (λ/m)·w
    gradient: Matrix
    next_W: Matrix | None  # None at the end of the run


def compute_step_details(run: Run, step: int) -> StepDetails:
    indices = next(islice(run.iterate_batches(), step, None))
    J, W = run.problem.objective, run.history[step]
    J = J if run.batch_size is None else J.select_batch(indices)
    Z = W @ J.X
    return StepDetails(
        indices,
        J.X,
        J.Y,
        Z,
        compute_probabilities(Z),
        cross_entropy(Z, J.Y),
        J.weights,
        W,
        J.penalty.gradient(W) if J.penalty else np.zeros_like(W),
        J.gradient(W),
        run.history[step + 1] if step < run.steps else None,
    )
