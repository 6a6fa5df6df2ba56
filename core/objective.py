"""The cost J, its gradient and its Hessian, for two classes and for K."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd
from typing import Any, NamedTuple, Self

import numpy as np

from core.arrays import BoolArray, FloatArray, IndexArray, Matrix, Vector, is_bounded, multiply_rows
from core.fused import evaluate_scores, sum_examples
from core.penalty import Penalty
from core.progress import report_progress
from core.scores import compute_probabilities, predict_classes
from core.weighting import apply_weights, select_weights

MAX_PLAIN_TERM = 1e3
BLOCK_SIZE = 32_768  # scores processed at a time: few enough to stay in the CPU cache


type ExampleBlock = tuple[Matrix, Matrix, Vector | None]  # X, Y and the weights of some examples


def sum_loss_gradients(W: Matrix, X: Matrix, Y: Matrix, weights: Vector | None) -> Matrix:
    """Σ (p − y)·x."""
    P = compute_probabilities(W.dot(X))
    gradient: Matrix = apply_weights(P - Y, weights).dot(X.T)
    return gradient


def sum_loss_hessians(P: Matrix, X: Matrix, weights: Vector | None) -> Matrix:
    """Σ p(1 − p)·xxᵀ for the sigmoid, and Σ (diag(p) − ppᵀ) ⊗ xxᵀ for softmax."""
    report_progress()
    if len(P) > 1:
        return _sum_softmax_hessians(P, X if weights is None else X * np.sqrt(weights))
    curvatures = apply_weights(P * (1 - P), weights)
    if len(X) < 8:  # BLAS's matrix product is slow on so few rows
        return np.asarray(np.matvec(curvatures * X, X), float)
    weighted = X * np.sqrt(curvatures)
    return np.asarray(weighted.dot(weighted.T), float)


def _sum_softmax_hessians(P: Matrix, X: Matrix) -> Matrix:
    K, D = len(P), len(X)
    # A saturated example adds nothing, and a sharp model has many.
    if 2 * np.count_nonzero(is_unsaturated := P.max(axis=0) < 1) < len(is_unsaturated):
        P, X = P[:, is_unsaturated], X[:, is_unsaturated]
    floor = 1e-100 if P.itemsize == 8 else 1e-12  # it avoids slow subnormal products
    PX = ((P + floor)[:, None] * X).reshape(K * D, -1)
    H: Matrix = np.negative(PX @ PX.T, dtype=float)
    # p_k (1 − p_k) = Σ p_k p_j over the other classes, which stays accurate as p_k → 1.
    blocks = np.einsum("kikj->kij", H.reshape(K, D, K, D))  # a view of those on the diagonal
    blocks[:] = 0
    sums = H.reshape(K, D, K, D).sum(axis=0).swapaxes(0, 1)
    blocks -= (sums + sums.mT) / 2  # rounding leaves a block slightly asymmetric
    return H


def _evaluate_weights(
    W: Matrix, X: Matrix, Y: Matrix, weights: Vector | None
) -> tuple[Any, Matrix]:
    return evaluate_scores(multiply_rows(W, X), Y, weights)


def _evaluate_zeros(W: Matrix, X: Matrix, Y: Matrix, weights: Vector | None) -> tuple[Any, Matrix]:
    """Every class has the probability 1/K."""
    K, m = max(len(Y), 2), Y.shape[1] if weights is None else weights.sum(dtype=float)
    return m * math.log(K), np.broadcast_to(Y.dtype.type(1 / K), Y.shape)


class Evaluation(NamedTuple):
    """J at W, with what its derivatives share."""

    W: Matrix
    cost: float
    gradient: Matrix = np.empty((0, 0))
    probabilities: Sequence[Matrix] = ()  # of each block


@dataclass(frozen=True, eq=False)
class Objective:
    """J(W) = mean cross-entropy + penalty. Shapes are in `core.arrays`."""

    X: Matrix
    Y: Matrix
    penalty: Penalty | None = None
    weights: Vector | None = None  # of the examples; None if all are 1

    @property
    def row_count(self) -> int:
        """The number of examples, which sets sizes and running times."""
        return int(self.X.shape[1])

    @cached_property
    def total_weight(self) -> float:
        """The m that a mean divides by."""
        return float(self.row_count if self.weights is None else self.weights.sum())

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of W."""
        return len(self.Y), len(self.X)

    @cached_property
    def has_large_terms(self) -> bool:
        """Whether one nearly saturated example could dominate the Hessian."""
        return not is_bounded(self.X, MAX_PLAIN_TERM)

    @property
    def block_row_count(self) -> int:
        return int(BLOCK_SIZE // max(len(self.Y), 4) * (8 // self.X.itemsize))

    @cached_property
    def blocks(self) -> list[ExampleBlock]:
        size = self.block_row_count
        if 0 < self.row_count <= size:
            return [(self.X, self.Y, self.weights)]
        parts = (slice(i, i + size) for i in range(0, self.row_count, size))
        return [(self.X[:, i], self.Y[:, i], select_weights(self.weights, i)) for i in parts]

    def cost(self, W: FloatArray) -> FloatArray:
        """J for one W, or for each of a stack of them."""
        return self.data_loss(W) + (self.penalty.cost(W) if self.penalty else 0)

    def data_loss(self, W: FloatArray) -> FloatArray:
        """The mean cross-entropy."""
        return self.average_scores(lambda Z, Y, weights: evaluate_scores(Z, Y, weights)[0], W)

    def accuracy(self, W: FloatArray) -> FloatArray:
        """The fraction of examples whose class is predicted."""
        return self.compute_mean(lambda Z, Y: predict_classes(Z) == predict_classes(Y - 0.5), W)

    def gradient(self, W: Matrix) -> Matrix:
        """∂J/∂W = the mean of (p − y)·x, plus (λ/m)·w."""
        gradient = sum_loss_gradients(W, *self.blocks[0])
        for block in self.blocks[1:]:
            gradient += sum_loss_gradients(W, *block)
        gradient /= self.total_weight
        return gradient + self.penalty.gradient(W) if self.penalty else gradient

    def hessian(self, W: Matrix, probabilities: Iterable[Matrix] = ()) -> Matrix:
        """∂²J/∂W², over W flattened row by row. `probabilities` may come from `evaluate`."""
        probabilities = probabilities or (compute_probabilities(W @ X) for X, _, _ in self.blocks)
        pairs, (R, D) = zip(probabilities, self.blocks, strict=True), W.shape
        H: Matrix = reduce(iadd, (sum_loss_hessians(P, X, weights) for P, (X, _, weights) in pairs))
        H /= self.total_weight
        if self.penalty:
            blocks = H if R == 1 else np.einsum("kikj->kij", H.reshape(R, D, R, D))
            blocks += self.penalty_hessian
        return H

    @cached_property
    def penalty_hessian(self) -> Matrix:
        D = len(self.X)
        return self.penalty.hessian(D) if self.penalty else np.zeros((D, D))

    def evaluate(self, W: Matrix) -> Evaluation:
        """`cost` and `gradient` in one pass over the examples."""
        loss, gradient, probabilities = 0.0, np.zeros(W.shape), []
        rounded_W = W.astype(self.X.dtype, copy=False)  # a warm start is in single precision
        evaluate_block = _evaluate_weights if W.item(0) or W.any() else _evaluate_zeros
        for X, Y, weights in self.blocks:
            block_loss, P = evaluate_block(rounded_W, X, Y, weights)
            loss += float(block_loss)
            gradient += multiply_rows(apply_weights(P - Y, weights), X.T)
            probabilities.append(P)
        gradient /= self.total_weight
        cost = loss / self.total_weight
        if self.penalty:
            penalty_cost, penalty_gradient = self.penalty.evaluate(W)
            cost, gradient = cost + penalty_cost, gradient + penalty_gradient
        return Evaluation(W, cost, gradient, probabilities)

    def compute_mean(
        self, measure: Callable[[FloatArray, Matrix], np.ndarray], W: FloatArray
    ) -> FloatArray:
        """The mean over examples of measure(Z, Y), for one W or for each of a stack of them."""
        return self.average_scores(lambda Z, Y, weights: sum_examples(measure(Z, Y), weights), W)

    def average_scores(
        self, add_up: Callable[[FloatArray, Matrix, Vector | None], Any], W: FloatArray
    ) -> FloatArray:
        """Return add_up(Z, Y, weights) over all the blocks, divided by m."""
        if W.ndim == 2:
            block_sums = (add_up(W @ X, Y, weights) for X, Y, weights in self.blocks)
            return np.asarray(sum(block_sums) / self.total_weight)
        R, D = self.shape
        totals = np.zeros(len(W))
        for block_index, (X, Y, weights) in enumerate(self.blocks):
            report_progress(block_index / len(self.blocks))
            size = max(1, BLOCK_SIZE // Y.size, D // 2 // R)  # reading X must not dominate
            for i in range(0, len(W), size):
                Z = (W[i : i + size].reshape(-1, D) @ X).reshape(-1, R, X.shape[1])
                totals[i : i + size] += add_up(Z, Y, weights)
        return totals / self.total_weight

    def select_examples(self, indices: IndexArray | BoolArray | slice) -> Self:
        """J estimated from some examples. The penalty still divides by the full m."""
        X, Y = np.ascontiguousarray(self.X[:, indices]), np.ascontiguousarray(self.Y[:, indices])
        return type(self)(X, Y, self.penalty, select_weights(self.weights, indices))

    def select_batch(self, indices: IndexArray) -> Self:
        """A mini-batch is drawn in proportion to the weights, so each of its rows counts once."""
        return type(self)(self.X.take(indices, 1), self.Y.take(indices, 1), self.penalty)

    def shrink_weights(self, W: Matrix, alpha: float) -> Matrix:
        """Return W after the proximal step of an L1 penalty, if there is one."""
        return (
            self.penalty.shrink_weights(W, alpha) if self.penalty and self.penalty.l1_ratio else W
        )

    def replace_lam(self, lam: float) -> Self:
        if lam == (self.penalty.lam if self.penalty else 0):
            return self
        penalty = self.penalty or Penalty(lam, self.total_weight)
        new_penalty = Penalty(lam, penalty.total_weight, penalty.basis, penalty.l1_ratio)
        other = type(self)(self.X, self.Y, new_penalty if lam else None, self.weights)
        vars(other).update(has_large_terms=self.has_large_terms)  # it takes a pass over X
        return other
