"""Weights of rows and of classes. A row's weight counts as that many copies of it."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import IndexArray, LabelArray, Vector
from core.validation import convert_to_array, validate_non_negative

MAX_ROW_WEIGHT = 1e15

type ClassWeight = Literal["balanced"] | Mapping[Any, float] | None


def validate_sample_weight(sample_weight: ArrayLike, row_count: int) -> Vector:
    array = convert_to_array("sample_weight", sample_weight)
    if array.shape not in ((row_count,), (row_count, 1)):
        raise ValueError(f"sample_weight needs {row_count} values; got shape {array.shape}.")
    try:
        weights = array.astype(float).ravel()
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold real numbers: {error}") from error
    if not (is_valid := (weights >= 0) & (weights <= MAX_ROW_WEIGHT)).all():
        raise ValueError(
            f"sample_weight must be from 0 to {MAX_ROW_WEIGHT:g}; "
            f"got {weights[is_valid.argmin()]:g} in row {is_valid.argmin()}."
        )
    if not weights.any():
        raise ValueError("sample_weight is 0 in every row.")
    return weights


def balance_totals(totals: np.ndarray) -> Vector:
    """Return the class weights that make the classes' `totals` equal, and keep their sum."""
    return np.asarray(totals.mean() / totals)


def compute_class_weights(
    class_weight: ClassWeight, classes: LabelArray, y: IndexArray, sample_weights: Vector | None
) -> Vector | None:
    if class_weight is None:
        return None
    if isinstance(class_weight, str) and class_weight == "balanced":
        return balance_totals(np.bincount(y, sample_weights))
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be 'balanced' or a dict; got {class_weight!r}.")
    for label, weight in class_weight.items():
        if label not in classes.tolist():
            raise ValueError(f"class_weight has the label {label!r}, which y lacks.")
        if not validate_non_negative(f"class_weight[{label!r}]", weight):
            raise ValueError(f"class_weight[{label!r}] must be above 0; drop the class instead.")
    return np.array([class_weight.get(label, 1) for label in classes.tolist()], dtype=float)


def combine_weights(
    sample_weights: Vector | None, class_weights: Vector | None, y: IndexArray
) -> Vector | None:
    return (
        sample_weights if class_weights is None else apply_weights(class_weights[y], sample_weights)
    )


def apply_weights[T: np.ndarray](values: T, weights: Vector | None) -> T:
    """Multiply along the last axis, which is the examples', in place."""
    if weights is not None:
        values *= weights
    return values


def select_weights(weights: Vector | None, indices: np.ndarray | slice) -> Vector | None:
    return None if weights is None else weights[indices]
