"""A program's own arrays, weights and classifiers, in the forms that the app uses."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from core.arrays import FloatArray, Matrix
from core.categories import Category
from core.schema import InputSchema, infer_schema
from core.terms import format_feature_symbols
from core.validation import encode_labels, validate_row_order
from core.weighting import select_weights, validate_sample_weight
from logit_lab.datasets.dataset import Dataset
from logit_lab.limits import MAX_EXPANDED_FEATURES, MAX_FEATURES, MAX_ROWS


def convert_arrays(X: Any, y: Any, sample_weight: Any = None) -> tuple[Dataset, InputSchema]:
    if X is None or y is None:
        raise ValueError("Pass both X and y, or neither.")
    validate_row_order(X, y)
    schema, examples = infer_schema(X)
    m, n = examples.shape
    if (
        len(schema.column_names or range(n)) > MAX_FEATURES
        or n > MAX_EXPANDED_FEATURES
        or m > MAX_ROWS
    ):
        raise ValueError(
            f"X may have up to {MAX_ROWS:,} rows and {MAX_FEATURES} columns; got {m:,} and {n}."
        )
    validate_row_order(X, sample_weight, "sample_weight")
    weights = None if sample_weight is None else validate_sample_weight(sample_weight, m)
    is_used = np.ones(m, dtype=bool) if weights is None else weights > 0
    classes, indices = encode_labels(y, m, is_used)
    dataset = Dataset(
        examples[is_used],
        indices,
        tuple(schema.format_feature_names()),
        str(getattr(y, "name", None) or "y"),
        tuple(map(str, classes.tolist())),
        "Your data",
        None,
        schema.categories,
        select_weights(weights, is_used),
        "weight",
    )
    return dataset, schema


def choose_schema(data: Dataset, given: InputSchema | None) -> InputSchema:
    """Return `given` while `data` still has its columns, and otherwise the schema of `data`."""
    if given and tuple(given.format_feature_names()) == data.features:
        return given
    n = len(data.features)
    is_named = data.features != format_feature_symbols(n)
    names = tuple(name for name, _, _ in data.list_columns()) if is_named else None
    return InputSchema(n, names, None, data.categories)


def _convert_weights(weights: Any, shape: tuple[int, int], bias_position: str) -> Matrix | None:
    """Return one W, or None if `weights` is not one."""
    R, D = shape
    with suppress(TypeError, ValueError):
        if (
            isinstance(weights, tuple | list)
            and len(weights) == 2
            and (np.ndim(weights[0]) > 0 or isinstance(weights, tuple))
        ):
            w, b = (np.asarray(each, dtype=float) for each in weights)
            if (w.shape == (R, D - 1) if R > 1 else w.size == D - 1) and b.size == R:
                return np.column_stack([w.reshape(R, -1), b.ravel()])
        theta = np.asarray(weights, dtype=float)
        if theta.shape == shape if R > 1 else theta.squeeze().shape == (D,):
            return np.roll(theta.reshape(shape), -int(bias_position == "first"), axis=1)
    return None


def convert_history(weights: Any, shape: tuple[int, int], bias_position: str) -> FloatArray:
    """Return (count, R, D), from one set of weights or a sequence of them."""
    if bias_position not in ("first", "last"):
        raise ValueError(f"bias_position must be 'first' or 'last'; got {bias_position!r}.")
    if (W := _convert_weights(weights, shape, bias_position)) is not None:
        return W[None]
    history = []
    for step, each in enumerate(weights if np.iterable(weights) else [weights]):
        if (W := _convert_weights(each, shape, bias_position)) is None:
            R, D = shape
            expected = (
                f"{(D - 1,) if R == 1 else (R, D - 1)}, "
                f"or one array of shape {(D,) if R == 1 else shape}"
            )
            raise ValueError(
                f"The weights at index {step} must be (w, b) with w of shape {expected}."
            )
        history.append(W)
    if not history:
        raise ValueError(
            "The list of weights is empty. Append the start, and then the weights after each step."
        )
    return np.array(history)


def adapt_classifier(
    predict: Callable[[Any], Any], X: Any, data: Dataset
) -> Callable[[Matrix], Matrix]:
    """Return a function from (m, n) to (m, K). `predict` gets its input in the form of `X`."""

    class_count = len(data.classes)

    def restore_column(name: Any, j: int, category: Category | None, examples: Matrix) -> Any:
        if not category:
            return examples[:, j]
        values = {str(value): value for value in set(X[name])}
        return np.array([values[level] for level in category.levels])[
            category.decode_levels(examples)
        ]

    def predict_probabilities(examples: Matrix) -> Matrix:
        rows: Any = examples[:, 0] if np.ndim(X) == 1 else examples
        if hasattr(X, "columns"):
            columns = zip(X.columns, data.list_columns(), strict=True)
            rows = type(X)(
                {
                    name: restore_column(name, j, category, examples)
                    for name, (_, j, category) in columns
                }
            )
        P = np.asarray(predict(rows), dtype=float)
        if class_count == 2 and P.size == len(examples):
            P = np.column_stack([1 - P.ravel(), P.ravel()])
        if P.shape != (len(examples), class_count) or not ((P > -1e-6) & (P < 1 + 1e-6)).all():
            raise ValueError(
                "The model must give probabilities from 0 to 1, "
                f"of shape {(len(examples), class_count)}; got shape {P.shape}, "
                f"from {P.min():g} to {P.max():g}."
            )
        return P

    return predict_probabilities
