"""A first choice of label and features."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import IndexArray, Vector
from core.categories import MAX_LEVELS, find_level_count_problem
from core.validation import MAX_CLASSES
from logit_lab.datasets.dataset import WEIGHT_SUFFIX
from logit_lab.limits import MAX_VALUE, InputError
from logit_lab.readers.body import ColumnType
from logit_lab.readers.feature_columns import is_measurement
from logit_lab.readers.labels import read_labels
from logit_lab.readers.selection import ColumnChoice
from logit_lab.readers.table import Table

SAMPLE_SIZE = 1_500
ID_NAME = re.compile(
    r"(?i:^(#|nr|no\.?|n°|row.*|obs|case|index|idx|unnamed.*|serial.*)$|(^|[\W_])(id|uid)($|[\W_]))"
    r"|[a-z](Id|ID)$"
)
COUNT_NAME = re.compile(r"(?i)n|counts?|freq(uency)?")
LABEL_NAME = re.compile(
    r"(?i)^y$|label|class|target|outcome|species|diagnos|categor|result|surviv|admit|pass(ed)?$"
    r"|default|churn|quality"
)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """What a sample of a column's cells suggests."""

    name: str
    values: Vector | None  # None for a column of text
    codes: IndexArray
    distinct_count: int
    is_identifier: bool
    obstacle: str  # why it cannot be a feature, if it cannot


def profile_columns(table: Table) -> list[ColumnProfile]:
    row_count = len(table.row_numbers)
    size = min(SAMPLE_SIZE, 100_000 // len(table.column_indices), row_count)
    rows = np.sort(np.random.default_rng(0).choice(row_count, size, replace=False)).astype(np.intp)
    profiles: list[ColumnProfile] = []
    for name, j in table.column_indices.items():
        cells = table.get_cells(name).select(rows)
        column = table.convert_to_numbers(cells)
        is_numeric = table.layout.types[j] is ColumnType.NUMBER or (
            2 * np.count_nonzero(~np.isnan(column.values)) > np.count_nonzero(~column.is_missing)
        )
        is_row_names = not profiles and not table.layout.names[j] and any(table.layout.names)
        is_identifier = is_row_names or bool(ID_NAME.search(name))
        is_identifier |= bool(is_numeric) and _is_row_key(column.values, not profiles)
        values = column.values if is_numeric else None
        distinct, codes = np.unique(column.values, return_inverse=True)
        if (
            is_numeric and len(distinct) > MAX_LEVELS
        ):  # too many to be labels, which are slow to read
            profiles.append(ColumnProfile(name, values, codes, len(distinct), is_identifier, ""))
            continue
        labels = read_labels(cells, name)
        distinct_count = len(labels.names) - len(labels.find_missing())
        obstacle = "" if is_numeric else find_level_count_problem(distinct_count, size)
        if not is_numeric and is_measurement(labels.names):
            obstacle = "holds dates, or numbers with units"
        obstacle = obstacle if distinct_count else "is empty"
        profiles.append(
            ColumnProfile(name, values, labels.codes, distinct_count, is_identifier, obstacle)
        )
    return profiles


def guess_columns(table: Table, columns: list[ColumnProfile]) -> ColumnChoice:
    if (
        len(columns) > 2
        and columns[-2].name.endswith(WEIGHT_SUFFIX)
        and columns[-2].values is not None
    ):
        return ColumnChoice(
            tuple(column.name for column in columns[:-2]), columns[-1].name, weight=columns[-2].name
        )
    numeric = [column for column in columns if column.values is not None]
    if not numeric and sum(not column.obstacle for column in columns) < 2:
        raise InputError(
            "The table has no numeric column to use as a feature. If it should, set its separator "
            "or decimal mark."
        )
    if len(columns) < 2:
        raise InputError("The table has only one column; it needs a feature and a label.")
    if weight := find_count_column(columns):
        others = [column for column in columns if column is not weight]
        with suppress(InputError):
            return replace(guess_columns(table, others), weight=weight.name)
    if table.is_own_export and len(columns) <= 3:
        return ColumnChoice(tuple(column.name for column in columns[:-1]), columns[-1].name)

    def score_as_label(column: ColumnProfile) -> tuple[bool, ...]:
        return (
            numeric != [column],
            not column.is_identifier,
            column.distinct_count <= min(MAX_CLASSES + 2, max(2, len(column.codes) * 0.6)),
            column.distinct_count >= 2,
            bool(LABEL_NAME.search(column.name)),
            column.values is None or not (np.nan_to_num(column.values) % 1).any(),
            column is columns[-1],
            column.values is None,
            column.distinct_count == 2,
        )

    def score_as_feature(column: ColumnProfile) -> tuple[bool, float]:
        return column.distinct_count > 2, _compute_explained_variance(column, label)

    label = max(columns, key=score_as_label)
    others = [column for column in numeric if column is not label]
    if not others:
        names = [column.name for column in columns if column is not label and not column.obstacle]
        return ColumnChoice(tuple(names[:2]), label.name)
    others = [column for column in others if not column.is_identifier] or others[-1:]
    others = [column for column in others if column.distinct_count > 1] or others
    best = sorted(others, key=score_as_feature, reverse=True)[:2]
    return ColumnChoice(tuple(column.name for column in others if column in best), label.name)


def find_count_column(columns: list[ColumnProfile]) -> ColumnProfile | None:
    """In a frequency table, each combination of the other columns has one row, and most occur."""
    counts = next((each for each in columns if COUNT_NAME.fullmatch(each.name)), None)
    if not counts or counts.values is None or len(columns) < 3:
        return None
    if (np.nan_to_num(counts.values) % 1).any() or (counts.values < 0).any():
        return None
    others = [each for each in columns if each is not counts and not each.is_identifier]
    row_count = len(counts.codes)
    is_unique = len(set(zip(*(each.codes.tolist() for each in others), strict=True))) == row_count
    return (
        counts
        if is_unique
        and math.prod(each.distinct_count for each in others) <= 1.5 * row_count
        and len(others) > 1
        else None
    )


def _is_row_key(values: Vector, is_first_column: bool) -> bool:
    """Whether these are distinct integers that count the rows, or lead the table as a key does."""
    values = values[np.isfinite(values)]
    if len(values) < 4 or (values % 1).any() or len(np.unique(values)) < len(values):
        return False
    is_permutation = np.ptp(values) == len(values) - 1
    is_code = values.min() >= 10_000 and len(str(values.min())) == len(str(values.max()))
    return bool(is_permutation or (is_first_column and ((np.diff(values) > 0).all() or is_code)))


def _compute_explained_variance(column: ColumnProfile, label: ColumnProfile) -> float:
    """Return the fraction of a column's variance that lies between the classes."""
    assert column.values is not None
    is_known = np.abs(column.values) < MAX_VALUE
    if not is_known.any():
        return 0
    x, y = column.values[is_known] - column.values[is_known].mean(), label.codes[is_known]
    between_classes = np.bincount(y, x) ** 2 / np.maximum(np.bincount(y), 1)
    return float(between_classes.sum() / (x @ x or 1) * is_known.mean())
