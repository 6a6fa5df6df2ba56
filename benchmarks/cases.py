"""Problems whose sizes and data are drawn from a seed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from core.arrays import IndexArray, Matrix
from core.datasets import generate_sample

SHAPES = ("blobs", "moons", "circles", "xor", "spiral")
MAX_SIZE = 4e7  # rows × terms × rows of weights, so that the peer's search ends in minutes


@dataclass(frozen=True, eq=False)
class Case:
    """Both sides get the same standardized terms."""

    X: Matrix
    y: IndexArray
    kind: str

    def __str__(self) -> str:
        return (
            f"{len(self.y):,} rows, {self.y.max() + 1} classes, {self.X.shape[1]} {self.kind} terms"
        )


def make_polynomial_case(
    shape: str, m: int, K: int, degree: int, seed: int, noise: float = 0.6
) -> Case:
    data, standardize = (
        generate_sample(shape, m, noise, K, seed=seed),
        StandardScaler().fit_transform,
    )
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(standardize(data.X))
    return Case(standardize(terms), data.y, "polynomial")


def make_correlated_case(m: int, K: int, n: int, rng: np.random.Generator) -> Case:
    """Neighboring columns are correlated, and a third of them carry the signal."""
    X, correlation = rng.standard_normal((n, m)), rng.uniform(0.5, 0.95)
    for j in range(1, n):
        X[j] = correlation * X[j - 1] + np.sqrt(1 - correlation**2) * X[j]
    W = rng.standard_normal((K, n)) * (np.arange(n) % 3 == 0) * 2 / np.sqrt(n)
    y = (W @ X + rng.gumbel(size=(K, m))).argmax(axis=0)
    y[:K] = np.arange(K)
    return Case(StandardScaler().fit_transform(np.ascontiguousarray(X.T)), y, "correlated")


def draw_cases(
    rng: np.random.Generator, count: int, min_rows: int, max_rows: int
) -> Iterator[Case]:
    """The row counts are spread evenly over the decades. The two kinds of terms alternate."""
    edges = np.linspace(np.log(min_rows), np.log(max_rows), count + 1)
    for index, m in enumerate(np.exp(rng.uniform(edges[:-1], edges[1:])).astype(int).tolist()):
        while True:
            K, degree = int(rng.choice([2, 2, 2, 3, 5, 10])), int(rng.integers(1, 7))
            n = round(2 * 100 ** rng.uniform()) if index % 2 else degree * (degree + 3) // 2
            if m * n * (K if K > 2 else 1) <= MAX_SIZE:
                break
        if index % 2:
            yield make_correlated_case(m, K, n, rng)
        else:
            yield make_polynomial_case(
                str(rng.choice(SHAPES)), m, K, degree, int(rng.integers(10**6))
            )
