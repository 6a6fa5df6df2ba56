"""The rows of each mini-batch. With weights, a row is drawn as often as it has copies."""

import itertools
from collections.abc import Iterator

import numpy as np

from core.arrays import IndexArray
from core.objective import Objective

MAX_DRAWS = 2_000_000  # in one pass through the data
OFFSET_STEP = 0.618033988749895  # the golden ratio's fraction spreads the passes' offsets evenly


def count_draws(objective: Objective) -> int:
    """Return the draws in one pass: one for each copy, or else one for each row."""
    weights, m = objective.weights, objective.total_weight
    is_whole = weights is not None and m <= MAX_DRAWS and not (weights % 1).any()
    return int(m) if is_whole else objective.row_count


def generate_batches(objective: Objective, batch_size: int, seed: int) -> Iterator[IndexArray]:
    """Shuffle the examples, yield them `batch_size` at a time, and repeat."""
    rng, count = np.random.RandomState(seed), count_draws(objective)
    for epoch in itertools.count():
        order = rng.permutation(count)
        if objective.weights is not None:  # evenly spaced points along the cumulative weight
            points = (order + (0.5 + epoch * OFFSET_STEP) % 1) * objective.total_weight / count
            order = np.searchsorted(objective.weights.cumsum()[:-1], points)
        yield from (order[i : i + batch_size] for i in range(0, count, batch_size))
