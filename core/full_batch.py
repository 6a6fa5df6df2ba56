"""The objective of a run whose every step sees all the examples, rearranged for speed.

Scores are taken relative to class 0's, as the sigmoid model's are. That leaves K − 1 rows to
multiply and exponentiate, and the sums S = 1 + Σ exp(z_k) give both p = exp(z) / S and the loss
log S − z_y. So a step's cost needs no second pass over the examples.
"""

import math
from collections.abc import Iterator

import numpy as np

from core.arrays import FloatArray, Matrix, Vector, multiply_rows
from core.fused import MIN_FUSED_LOSS, sum_logarithms
from core.objective import BLOCK_SIZE, Objective
from core.weighting import apply_weights

MAX_SMALL_SIZE, MAX_BLOCK_ELEMENTS = 100_000, 1_500_000  # of X
ONE = np.ones(())  # NumPy would convert a Python number at every call


class SumRecorder:
    """Σ log S at each step, until an overflow or a gradient that is not at the run's weights."""

    def __init__(self, J: Objective, start: Matrix) -> None:
        self.weights = J.weights
        self.next_W: Matrix | None = start
        self.step_count, self.is_active = 0, True
        self.buffer = np.empty((max(1, BLOCK_SIZE // J.row_count), J.row_count))
        self.totals: list[Vector] = []  # one array for each time that the buffer was full
        self.free_rows = self._cycle_rows()  # each of shape (1, m)

    def follow(self, updates: Iterator[Matrix]) -> Iterator[Matrix]:
        for W in updates:
            self.is_active = self.is_active and self.next_W is None
            self.step_count += self.is_active
            self.next_W = W if self.is_active else None
            yield W

    def compute_totals(self) -> Vector:
        pending = self.buffer[: max(0, self.step_count - len(self.totals) * len(self.buffer))]
        return np.hstack([*self.totals, sum_logarithms(pending, self.weights)])[: self.step_count]

    def _cycle_rows(self) -> Iterator[Matrix]:
        rows = list(self.buffer[:, None])
        while True:
            yield from rows
            self.totals.append(sum_logarithms(self.buffer, self.weights))


class FullBatchObjective(Objective):
    """For a run from `start`, whose caller ignores overflow and reads it by `recorder.follow`."""

    def __init__(self, J: Objective, start: Matrix) -> None:
        super().__init__(J.X, J.Y, J.penalty, J.weights)
        R = len(J.Y)
        self.recorder = SumRecorder(J, start)
        self.contrasts = None if R == 1 else np.eye(R)[1:] - np.eye(R)[0]
        self.targets = J.Y if R == 1 else J.Y[1:]
        self.ones = np.ones((1, R - 1))
        self.strengths = np.tile(J.penalty_hessian.diagonal(), (R, 1))
        # On small data a step's time is NumPy's for each call, so constants are multiplied in once.
        is_small = J.X.size * R <= MAX_SMALL_SIZE
        self.averaging = apply_weights(J.X / J.total_weight, J.weights).T if is_small else None

    @property
    def block_row_count(self) -> int:
        """Equal blocks, each read twice from the cache, and large enough for BLAS's threads."""
        size = min(BLOCK_SIZE // len(self.targets), MAX_BLOCK_ELEMENTS // len(self.X))
        return math.ceil(self.row_count / math.ceil(self.row_count / size))

    def gradient(self, W: Matrix) -> Matrix:
        if W is not (recorder := self.recorder).next_W:
            return super().gradient(W)
        V, sums = W if self.contrasts is None else self.contrasts.dot(W), next(recorder.free_rows)
        if self.averaging is not None:
            G = self._compute_errors(V.dot(self.X), self.targets, sums).dot(self.averaging)
        else:
            G, start = np.zeros(V.shape), 0
            for X, Y, weights in self.blocks:
                block_sums = sums[:, start : (start := start + X.shape[1])]
                errors = self._compute_errors(multiply_rows(V, X), Y[-len(V) :], block_sums)
                G += multiply_rows(apply_weights(errors, weights), X.T)
            G /= self.total_weight
        if not math.isfinite(G.item(-1) if self.contrasts is None else np.vdot(sums, sums)):
            recorder.is_active = False
            return super().gradient(W)
        recorder.next_W = None
        gradient: Matrix = G if self.contrasts is None else self.contrasts.T.dot(G)
        return gradient + self.strengths * W if self.penalty else gradient

    @np.errstate(over="ignore", invalid="ignore")
    def compute_costs(self, history: FloatArray) -> Vector:
        """Return J at the first steps of `history`, as far as the gradients have given it."""
        if not len(W := history[: self.recorder.step_count]):
            return np.empty(0)
        moments = multiply_rows(apply_weights(self.targets.copy(), self.weights), self.X.T)
        if self.contrasts is not None:
            moments = self.contrasts.T @ moments
        own_scores = W.reshape(len(W), -1) @ moments.ravel()
        losses = (self.recorder.compute_totals()[: len(W)] - own_scores) / self.total_weight
        is_accurate = np.logical_and.accumulate((losses > MIN_FUSED_LOSS) & (losses < np.inf))
        return np.asarray((losses + (self.penalty.cost(W) if self.penalty else 0))[is_accurate])

    def _compute_errors(self, Z: Matrix, Y: Matrix, sums: Matrix) -> Matrix:
        """Return P − Y in the memory of Z, and write S into `sums`."""
        np.exp(Z, Z)
        Z /= np.add(Z if self.contrasts is None else self.ones.dot(Z), ONE, sums)
        Z -= Y
        return Z
