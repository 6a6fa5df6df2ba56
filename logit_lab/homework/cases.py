"""The inputs that a function is tried on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import IndexArray, Matrix, Vector

CLASS_COUNT = 4  # unlike any case's number of rows or features, so that shapes tell axes apart
LARGE_SCORE = 900  # eᶻ overflows from 710


@dataclass(frozen=True, eq=False)
class Case:
    X: Matrix  # (m, n)
    y: IndexArray
    W: Matrix  # (1, n) for the sigmoid, and (K, n) for softmax
    b: Vector
    lam: float

    @property
    def Z(self) -> Matrix:
        """(m, 1) or (m, K)."""
        return np.asarray(self.X @ self.W.T + self.b)


def make_verdict_cases(is_multiclass: bool) -> list[Case]:
    """Scores stay moderate. In the first case they are valid probabilities too."""
    rng, R = np.random.RandomState(0), CLASS_COUNT if is_multiclass else 1

    def make_case(m: int, n: int, lam: float) -> Case:
        y = rng.permutation(m) % max(R, 2)
        return Case(
            rng.uniform(-1.5, 1.5, (m, n)),
            y,
            rng.uniform(-1, 1, (R, n)),
            rng.uniform(0.4, 0.9, R),
            lam,
        )

    small = make_case(5, 3, 1.3)
    cases = [
        replace(small, X=small.X / 16, b=small.b / 1.3),
        make_case(7, 3, 2.5),
        make_case(9, 2, 0),
        make_case(11, 6, 0.7),
    ]
    # With every prediction right, or every one wrong, log(0) gives NaN or else infinity.
    last = make_case(13, 2, 1)
    predicted = last.Z.argmax(axis=1) if is_multiclass else (last.Z[:, 0] > 0).astype(np.intp)
    return [*cases, replace(last, y=predicted), replace(last, y=(predicted + 1) % max(R, 2))]


def enlarge_scores(case: Case) -> Case:
    """Every row with its mirror image, so that large scores of both signs occur."""
    X, y = np.vstack([case.X, -case.X]), np.concatenate([case.y, case.y])
    return replace(case, X=X * LARGE_SCORE / np.abs(X @ case.W.T).max(), y=y)


def iterate_small_cases(is_multiclass: bool, is_large: bool = False) -> Iterator[Case]:
    """Yield cases that can be worked by hand, the smallest first."""
    X, y = np.array([[2.0, 1.0], [-1.0, 3.0], [0.5, -2.0]]), np.array([0, 1, 1])
    W = np.array([[0.25, -0.5], [-0.5, 0.25], [1.0, 0.0]])[: 3 if is_multiclass else 1]
    for m, n in ((1, 1), (2, 1), (3, 2)):
        for lam, b in ((0, 0), (1, 0), (1, 0.25)):
            for labels in (y[:m], 1 - y[:m]):
                scale = 2_000 if is_large else 1
                yield Case(scale * X[:m, :n], labels, W[:, :n], np.full(len(W), float(b)), lam)
