"""The column names, categories and time unit of the training data, which later input is matched
to.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Matrix
from core.categories import Category, find_level_count_problem, split_for_sorting
from core.terms import format_feature_symbols
from core.validation import convert_to_array, validate_examples


@dataclass(frozen=True)
class InputSchema:
    feature_count: int
    column_names: tuple[Any, ...] | None  # of a DataFrame
    time_dtype: np.dtype | None  # where X holds dates or durations
    categories: tuple[Category, ...] = ()  # a DataFrame's columns of text

    def format_feature_names(self) -> list[str]:
        if self.column_names is None:
            return list(format_feature_symbols(self.feature_count))
        expansions = {each.name: each.format_feature_names() for each in self.categories}
        return [n for name in map(str, self.column_names) for n in expansions.get(name, [name])]

    def convert(self, X: ArrayLike) -> Matrix:
        """Return `X` as floats (m, n), in the training data's column order and time unit."""
        X = self._select_columns(X)
        if self.categories and _get_column_names(X):
            X = _expand_categories(X, self.categories)
        array = convert_to_array("X", X)
        examples = _convert_examples(array, self.time_dtype)
        if examples.shape[1] != self.feature_count:
            raise ValueError(
                f"The model has {self.feature_count} features, but X has {examples.shape[1]} "
                "in each row."
            )
        return examples

    def _select_columns(self, X: Any) -> Any:
        expected, actual = self.column_names, _get_column_names(X)
        if expected is None or actual is None or actual == expected:
            return X
        if len(set(expected)) < len(expected) or any(actual.count(name) != 1 for name in expected):
            raise ValueError(
                f"The model was fitted on the columns {list(expected)}, but X has {list(actual)}."
            )
        return X[list(expected)]


def infer_schema(X: ArrayLike) -> tuple[InputSchema, Matrix]:
    """Return the schema of training data, and the data as floats (m, n)."""
    categories = _find_categories(X) if hasattr(X, "columns") else ()
    array = convert_to_array("X", _expand_categories(X, categories) if categories else X)
    time_dtype = array.dtype if array.dtype.kind in "mM" else None
    examples = _convert_examples(array, time_dtype)
    return InputSchema(examples.shape[1], _get_column_names(X), time_dtype, categories), examples


def _find_categories(table: Any) -> tuple[Category, ...]:
    """A column is a category if its type says so, or if most of its values are words."""
    if len(set(table.columns)) < len(table.columns):
        return ()
    categories, start = [], 0
    for name in table.columns:
        column, start = table[name], start + 1
        declared = getattr(getattr(column, "dtype", None), "categories", None)
        if declared is None and np.asarray(column[:1]).dtype.kind not in "OU":
            continue
        values = np.asarray(column).tolist()
        distinct = set(values)
        if declared is None and 2 * sum(_is_word(each) for each in distinct) <= len(distinct):
            continue
        levels = (
            [str(each) for each in declared if each in distinct]
            if declared is not None
            else sorted(
                (each for each in distinct if isinstance(each, str)),
                key=lambda each: (split_for_sorting(each), each),
            )
        )
        if problem := find_level_count_problem(len(levels), len(values)):
            raise ValueError(f"The column {name!r} of X {problem}. Leave it out.")
        categories.append(Category(str(name), tuple(levels), start - 1))
        start += len(levels) - 2
    return tuple(categories)


def _is_word(value: object) -> bool:
    if not isinstance(value, str):
        return False
    try:
        float(value)
    except ValueError:
        return True
    return False


def _expand_categories(table: Any, categories: tuple[Category, ...]) -> Matrix:
    by_name, blocks = {each.name: each for each in categories}, []
    for name in table.columns:
        values = np.asarray(table[name])
        if not (category := by_name.get(str(name))):
            try:
                blocks.append(_convert_examples(values, None).T)
            except ValueError as error:
                raise ValueError(f"In the column {name!r}: {error}") from error
            continue
        indices = {level: index for index, level in enumerate(category.levels)}
        codes = np.array([indices.get(str(value), -1) for value in values.tolist()])
        if (codes < 0).any():
            row = int(codes.argmin())
            raise ValueError(
                f"The column {name!r} of X has {values[row : row + 1].tolist()[0]!r} in row "
                f"{row}, which is missing or "
                f"is not a level of the training data: {', '.join(category.levels[:10])}."
            )
        blocks.append(category.encode_levels(codes))
    return np.vstack(blocks).T


def _get_column_names(X: Any) -> tuple[Any, ...] | None:
    return tuple(X.columns) if hasattr(X, "columns") else None


def _convert_examples(array: np.ndarray, time_dtype: np.dtype | None) -> Matrix:
    """Dates and durations become multiples of the unit of `time_dtype`."""
    if array.dtype.kind not in "mM":
        return validate_examples(array)
    if np.isnat(array).any():
        row = np.argwhere(np.isnat(np.atleast_1d(array)))[0, 0]
        raise ValueError(f"X has a missing value, NaT, in row {row}.")
    mismatch = (
        f"X has the type {array.dtype}, but the model was fitted on {time_dtype or 'numbers'}."
    )
    if time_dtype is None or time_dtype.kind != array.dtype.kind:
        raise ValueError(mismatch)
    unit: Any = np.datetime_data(time_dtype)
    try:
        durations = array - np.zeros((), time_dtype)
        return validate_examples(durations / np.timedelta64(1, unit))
    except (TypeError, OverflowError) as error:  # months and years have no length in days
        raise ValueError(mismatch) from error
