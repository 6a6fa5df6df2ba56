"""Converts arguments to clean arrays and numbers, or raises a ValueError that names the cause."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import BoolArray, IndexArray, LabelArray, Matrix, is_bounded

MAX_CLASSES = 20
MAX_DEGREE = 10
MAX_STEPS = 100_000
MAX_SEED = 2**32 - 1
MAX_WEIGHT_COUNT = 5_000  # the order of the Hessian
MAX_ARRAY_SIZE = 250_000_000  # elements in the polynomial terms, or in a run's history: 2 GB
MAX_TERM = 1e150  # its square is still finite
MAX_FIXED_WIDTH_LABEL = 64  # a fixed-width string array pads every label to the longest


def validate_integer(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be an integer from {low:,} to {high:,}; got {value}.")
    return int(value)


def validate_non_negative(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more; got {value}.")
    return float(value)


def validate_array_size(description: str, size: int) -> None:
    if size > MAX_ARRAY_SIZE:
        raise ValueError(f"{description} need {size:,} numbers; the limit is {MAX_ARRAY_SIZE:,}.")


def convert_to_array(name: str, values: ArrayLike) -> np.ndarray:
    """`np.asarray`, which would silently drop a mask and turn a NaN among strings into "nan"."""
    items: Any = values if isinstance(values, list | tuple) else ()
    types = set(map(type, items))
    masked: Any = np.ma.stack(items) if any(hasattr(t, "recordmask") for t in types) else values
    if hasattr(masked, "recordmask") and np.any(masked.mask):
        raise ValueError(f"{name} has a masked value in row {np.argwhere(masked.mask)[0, 0]}.")
    try:
        return np.asarray(values, object if any(issubclass(t, str) for t in types) else None)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of one length: {error}") from error


def validate_examples(array: np.ndarray) -> Matrix:
    """Return `X` as finite floats of shape (m, n)."""
    try:
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        if array.dtype == object and {np.datetime64, np.timedelta64} & set(map(type, array.flat)):
            raise TypeError("it mixes dates with numbers; convert the dates")
        examples = np.asarray(array, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold real numbers: {error}") from error
    if examples.ndim == 1:
        examples = examples[:, None]
    if examples.ndim != 2:
        raise ValueError(f"X must have the shape (m, n) or (m,); got {examples.shape}.")
    if examples.size == 0:
        raise ValueError("X is empty.")
    if not is_bounded(examples, math.inf):
        row, column = np.argwhere(~np.isfinite(examples))[0]
        raise ValueError(
            f"X has a missing or infinite value, {examples[row, column]}, in row {row}."
        )
    return examples


def validate_row_order(X: Any, y: Any, name: str = "y") -> None:
    """Rows are paired by position, which is wrong if two pandas indexes differ only in order."""
    X_index, y_index = getattr(X, "index", None), getattr(y, "index", None)
    if not (hasattr(X_index, "equals") and hasattr(y_index, "equals")) or len(X) != len(y):
        return
    if not X.index.equals(y.index) and set(X.index) == set(y.index):
        row = int(np.argmax(X.index != y.index))
        raise ValueError(
            f"X and {name} have differently ordered indexes: row {row} is {X.index[row]} in X and "
            f"{y.index[row]} in {name}. Pass {name}.loc[X.index], "
            f"or {name}.to_numpy() to pair by position."
        )


def encode_labels(
    y: ArrayLike, row_count: int, is_used: BoolArray | None = None
) -> tuple[LabelArray, IndexArray]:
    """Return the distinct labels in sort order, and each example's index into them."""
    labels = convert_to_array("y", y)
    if labels.shape not in ((row_count,), (row_count, 1)):
        raise ValueError(
            f"X has {row_count} rows, so y needs {row_count} labels; got shape {labels.shape}."
        )
    labels = labels.ravel() if is_used is None else labels.ravel()[is_used]
    try:
        classes = _find_classes(labels)
    except TypeError as error:
        raise ValueError("y has missing labels, or labels that cannot be sorted.") from error
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes[0]}; at least two are needed.")
    if is_continuous(classes, row_count):
        raise ValueError(
            f"y is continuous: it has {len(classes):,} distinct values in {row_count:,} rows, "
            f"such as {classes[1]}. Pass class labels."
        )
    # Counting the classes at or below each label is several times faster than a binary search.
    indices = np.zeros(len(labels), dtype=np.int8)
    for label in classes[1:]:
        indices += labels >= label
    return classes, indices.astype(np.intp)


def is_continuous(classes: LabelArray, row_count: int) -> bool:
    """Whether numeric labels seldom repeat, and are fractions or many scattered integers."""
    if classes.dtype.kind not in "iuf" or len(classes) <= max(2, row_count / 2):
        return False
    has_fractions = bool((classes != np.round(classes)).any())
    return has_fractions or (len(classes) > 5 and np.ptp(classes.astype(float)) >= 2 * len(classes))


def _find_classes(labels: LabelArray) -> LabelArray:
    if labels.dtype == object:
        distinct: Any = sorted(set(labels))
    elif labels.dtype.kind == "i" and labels.min() >= 0 and labels.max() < 1000:
        distinct = np.flatnonzero(np.bincount(labels)).astype(labels.dtype)
    else:
        distinct = np.unique(labels)
    if missing := [label for label in distinct if label is None or label != label]:
        raise ValueError(f"y has a missing label, {missing[0]}.")
    if len(distinct) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(distinct):,} distinct labels, such as {str(distinct[1])[:40]}; the limit "
            f"is {MAX_CLASSES} classes. A continuous y cannot be classified."
        )
    is_long = any(isinstance(s, str) and len(s) > MAX_FIXED_WIDTH_LABEL for s in distinct)
    return np.array(distinct, object if is_long else None)
