"""Array types, and the shapes used throughout.

m examples, n features, d terms (the features after polynomial expansion), K classes.
R is the number of rows of weights: 1 for the sigmoid model, K for softmax.

Callers pass examples as rows, (m, n). Inside, an example is a column, because NumPy sums down K
long rows several times faster than along m short ones:

    X  (d + 1, m)   the terms, then a row of ones
    W  (R, d + 1)   the weights, then the bias
    Z  (R, m)       the scores W @ X
    Y  (R, m)       the labels: 0 or 1 for the sigmoid model, one-hot for softmax
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
type Vector = FloatArray
type Matrix = FloatArray
type IndexArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]
type LabelArray = NDArray[Any]

CHUNK_SIZE = 65_536  # elements that stay in the CPU cache between two operations
MAX_SKINNY_ROWS = 4


def is_bounded(values: FloatArray, limit: float) -> bool:
    """Whether every |value| is below `limit`, and none is NaN. It reads the memory once."""
    flat = values.ravel("K")
    for start in range(0, len(flat), CHUNK_SIZE):
        chunk = flat[start : start + CHUNK_SIZE]
        if limit > 1e50 and np.vdot(chunk, chunk) < 1e100:  # in a third of the time
            continue
        if not (-limit < chunk.min() and chunk.max() < limit):
            return False
    return True


def multiply_rows(A: Matrix, B: Matrix) -> Matrix:
    """A @ B. BLAS's matrix product first copies B, which for so few rows is most of its time."""
    is_skinny = 1 < len(A) <= MAX_SKINNY_ROWS and B.size > CHUNK_SIZE // 4
    product: Matrix = np.vecmat(A, B) if is_skinny else A @ B
    return product
