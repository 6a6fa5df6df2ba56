"""Seeded data to learn from.

They draw on `RandomState`, whose streams NumPy keeps frozen, so a seed gives the same points in
every release.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from core.arrays import IndexArray, Matrix, Vector
from core.validation import MAX_SEED, validate_integer, validate_non_negative

MAX_ROWS = 1_000_000
MAX_GENERATED_CLASSES = 10


def _convert_polar(radius: Vector | float, angle: Vector) -> Matrix:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _sample_noise(y: IndexArray, size: float, rng: RandomState) -> Matrix:
    return size * rng.standard_normal((len(y), 2))


def make_blobs(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Slanted clouds away from the origin, so that the boundary has to turn and to travel."""
    centers = _convert_polar(0.3 + 0.35 * K, 2 * np.pi * y / K + 2.2)
    clouds = centers + _sample_noise(y, 0.15 + 1.4 * noise, rng)
    width = 0.36 if K == 2 else 0.55
    slanted: Matrix = 0.9 * clouds @ np.array([[1, 1], [-width, width]])
    return slanted + [1.0, 0.5]


def make_moons(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Half circles in a row, each hooked into the last."""
    arcs = _convert_polar(1.0, np.pi * rng.random_sample(len(y)))
    arcs[:, 1] = (arcs[:, 1] - 0.25) * (-1.0) ** y
    arcs[:, 0] += (y - (K - 1) / 2) * (1.0 if K == 2 else 1.2)
    return arcs + _sample_noise(y, 0.45 * noise, rng)


def make_circles(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """One ring inside another."""
    rings = _convert_polar(2 * (y + 0.6) / K, 2 * np.pi * rng.random_sample(len(y)))
    return rings + _sample_noise(y, noise / K, rng)


def make_xor(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Each class in two opposite sectors: for two classes, the quadrants."""
    sector = y + K * rng.randint(2, size=len(y)) + rng.uniform(0.1, 0.9, len(y))
    radius = 2 * np.sqrt(rng.uniform(0.04, 1, len(y)))
    return _convert_polar(radius, np.pi * sector / K) + _sample_noise(y, 1.2 * noise / K, rng)


def make_corners(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """XOR as tight clusters, each class in two opposite ones. Two lines can separate them."""
    cluster = y + K * rng.randint(2, size=len(y)) + 0.5
    return _convert_polar(1.5, np.pi * cluster / K) + _sample_noise(y, (0.2 + 1.2 * noise) / K, rng)


def make_spiral(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Arms that wind round one another."""
    position = np.sqrt(rng.uniform(0.01, 1, len(y)))
    arms = _convert_polar(2 * position, 2 * np.pi * (y / K + position * (0.4 + 1.4 / K)))
    return arms + _sample_noise(y, 0.7 * noise / K, rng)


def make_stretched(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """The blobs in bad units: one feature in the tens, the other near 1."""
    return make_blobs(y, K, noise, rng) * [12.0, 0.5] + [50.0, 1.0]


def make_separable(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Discs that never touch, however much noise widens them."""
    radius = 1.5 * np.sin(np.pi / K) * (0.45 + 0.5 * noise) * np.sqrt(rng.random_sample(len(y)))
    discs = _convert_polar(radius, 2 * np.pi * rng.random_sample(len(y)))
    return _convert_polar(1.5, 2 * np.pi * y / K + 3.6) + discs + [0.8, 0.4]


def make_outliers(y: IndexArray, K: int, noise: float, rng: RandomState) -> Matrix:
    """Tight blobs, with one example in fifty far beyond the other classes."""
    radius = 0.3 + 0.35 * K
    X = _convert_polar(radius, 2 * np.pi * y / K + 3.6) + _sample_noise(y, 0.1 + 0.7 * noise, rng)
    outlier_indices = np.flatnonzero(y == 0)[: max(1, len(y) // 50)]
    X[outlier_indices] = [1.5 * radius, 3.5 * radius] + _sample_noise(outlier_indices, 0.3, rng)
    return X


@dataclass(frozen=True)
class Shape:
    title: str
    generate_points: Callable[[IndexArray, int, float, RandomState], Matrix]


# The keys are stored in users' links.
SHAPES = {
    "blobs": Shape("Blobs", make_blobs),
    "moons": Shape("Moons", make_moons),
    "circles": Shape("Circles", make_circles),
    "xor": Shape("XOR", make_xor),
    "spiral": Shape("Spiral", make_spiral),
    "stretched": Shape("Stretched", make_stretched),
    "separable": Shape("Separable", make_separable),
    "outliers": Shape("Outliers", make_outliers),
    "corners": Shape("Corners", make_corners),
}


@dataclass(frozen=True, eq=False)
class Sample:
    X: Matrix
    y: IndexArray


def generate_sample(
    shape: str,
    m: int = 200,
    noise: float = 0.5,
    classes: int = 2,
    balance: float = 1.0,
    seed: int = 0,
) -> Sample:
    """m points in one of `SHAPES`, to four decimals so that they can be typed into a calculator.

    `noise` runs from 0 to 1. `balance` is the last class's size over the first's.
    """
    if shape not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}.")
    K = validate_integer("classes", classes, 2, MAX_GENERATED_CLASSES)
    m = validate_integer("m", m, K, MAX_ROWS)
    if validate_non_negative("noise", noise) > 1 or not 0 < balance <= 1:
        raise ValueError("noise must be from 0 to 1, and balance above 0 and at most 1.")
    rng = RandomState(validate_integer("seed", seed, 0, MAX_SEED))
    cumulative_sizes = np.cumsum(balance ** np.linspace(0, 1, K))
    sizes = 1 + np.diff(
        np.round(cumulative_sizes / cumulative_sizes[-1] * (m - K)), prepend=0
    ).astype(np.intp)
    y = rng.permutation(np.repeat(np.arange(K), sizes))
    return Sample(SHAPES[shape].generate_points(y, K, noise, rng).round(4), y)


def make_hours() -> Sample:
    """Hours of study from 1 to 8, and whether the student passed."""
    return Sample(np.arange(1.0, 9.0)[:, None], np.repeat([0, 1], 4))


def make_exam_marks() -> tuple[Vector, Vector]:
    """Thirty students' hours of study, and their marks out of 100."""
    rng = RandomState(3)
    studied = np.linspace(0.5, 9.5, 30).round(1)
    return studied, (22 + 6.5 * studied + 10 * rng.standard_normal(30)).round().clip(0, 100)
