"""From a table and a choice of columns to a data set, with an account of every row."""

from dataclasses import dataclass

import numpy as np

from core.arrays import BoolArray, IndexArray, Matrix, Vector
from core.categories import Category
from core.validation import MAX_CLASSES
from core.weighting import select_weights
from logit_lab.datasets.dataset import Dataset, describe_degeneracy
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import (
    MAX_CELLS,
    MAX_EXPANDED_FEATURES,
    InputError,
    LimitExceededError,
)
from logit_lab.readers.cells import Placeholder
from logit_lab.readers.feature_columns import (
    find_missing_codes,
    list_unused_codes,
    make_category,
    make_formula_error,
    read_feature,
    read_weights,
)
from logit_lab.readers.labels import (
    Labels,
    make_class_count_error,
    parse_numeric_label,
    read_labels,
)
from logit_lab.readers.rows import RowFilter, SkippedRows
from logit_lab.readers.table import Table


@dataclass(frozen=True)
class ColumnChoice:
    features: tuple[str, ...]
    label: str
    positive: tuple[str, ...] = ()  # these classes against the rest
    keep: tuple[str, ...] = ()  # only these classes
    exact_labels: bool = False  # whether every spelling of a label is a class
    categorical: tuple[str, ...] = ()  # columns of numbers that are read as categories
    references: tuple[tuple[str, str], ...] = ()  # a column, and its reference level
    weight: str | None = None  # the column of weights or counts
    missing_values: tuple[str, ...] = ()  # codes, such as 999


@dataclass(frozen=True)
class RowCounts:
    """These add up to the rows of the file."""

    used: int
    skipped: int
    header: int
    above_header: int  # or above the data, in a file without a header
    empty: int

    @property
    def total(self) -> int:
        return self.used + self.skipped + self.header + self.above_header + self.empty

    def __str__(self) -> str:
        others = {"header": self.header, "above the table": self.above_header, "empty": self.empty}
        parts = "".join(f", {count:,} {name}" for name, count in others.items() if count)
        return f"{self.used:,} used, {self.skipped:,} skipped{parts}: {self.total:,} in the file"


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    row_counts: RowCounts
    skipped: list[SkippedRows]
    notes: list[str]
    row_numbers: IndexArray  # in the file, of the data set's rows


def select_dataset(table: Table, choice: ColumnChoice) -> Selection:
    features, label = (
        tuple(map(table.resolve_name, choice.features)),
        table.resolve_name(choice.label),
    )
    if not features:
        raise InputError("Choose at least one feature.")
    if label in features:
        raise InputError(f"{quote_text(label)} cannot be both a feature and the label.")
    weight_name = choice.weight and table.resolve_name(choice.weight)
    if weight_name in (label, *features):
        raise InputError(
            f"{quote_text(weight_name)} cannot be the weight, as it is a feature or the label."
        )
    categorical = set(map(table.resolve_name, choice.categorical))
    rows, notes = RowFilter(table.row_numbers), list(table.grid.notes)
    columns = [
        read_feature(table, name, name in categorical, choice.missing_values, rows, notes)
        for name in features
    ]
    weights = (
        read_weights(table, weight_name, choice.missing_values, rows, notes)
        if weight_name
        else None
    )
    labels = read_table_labels(table, label, choice.exact_labels)
    _skip_unlabeled_total(
        [each for each in (*columns, weights) if isinstance(each, np.ndarray)], labels, rows
    )
    present = _filter_labels(table, label, labels, choice, rows, weights)
    classes, class_indices = _assign_classes(
        label, labels, present, choice.positive, int(rows.is_used.sum())
    )
    notes += [
        f"{format_list(map(quote_text, labels.spellings[k]))} are read as one class."
        for k in present[:MAX_CLASSES]
        if len(set(labels.spellings[k])) > 1
    ]
    is_used = rows.is_used if weights is None else rows.is_used & (weights > 0)  # 0 copies of a row
    used = slice(None) if is_used.all() else is_used  # a slice copies nothing
    references = {table.resolve_name(name): level for name, level in choice.references}
    X, names, categories = _expand_columns(features, columns, is_used, references, notes)
    y, skipped = class_indices.take(labels.codes[used]), table.skipped + rows.skipped
    dataset = Dataset(
        X,
        y,
        names,
        label,
        classes,
        table.title,
        None,
        categories,
        select_weights(weights, is_used),
        weight_name or "",
    )
    notes += describe_degeneracy(dataset)
    if weight_name:
        notes.append(f"Each row counts as {quote_text(weight_name)} copies of it.")
    if unused := list_unused_codes(
        table, [*features, label, weight_name or label], choice.missing_values
    ):
        notes.append(
            f"No chosen cell holds the missing-value code {format_list(map(quote_text, unused))}."
        )
    return Selection(
        dataset,
        _count_rows(table, int(rows.is_used.sum()), skipped),
        skipped,
        notes,
        table.row_numbers[used],
    )


def _assign_classes(
    column_name: str, labels: Labels, present: list[int], positive: tuple[str, ...], row_count: int
) -> tuple[tuple[str, ...], IndexArray]:
    """Return the classes, and each label's index into them."""
    class_indices = np.zeros(len(labels.names), dtype=np.intp)
    if not positive:
        _check_class_count(column_name, [labels.names[k] for k in present], row_count)
        class_indices[present] = np.arange(len(present))
        return tuple(labels.names[k] for k in present), class_indices
    for requested in positive:
        if labels.get_index(requested) not in present:
            raise InputError(f"No usable row has the positive label {quote_text(requested)}.")
        class_indices[labels.get_index(requested)] = 1
    others, chosen = ([labels.names[k] for k in present if class_indices[k] == i] for i in (0, 1))
    if not others:
        raise InputError(f"Every label of {quote_text(column_name)} is positive; leave one out.")
    name = " or ".join(chosen)
    return (others[0] if len(others) == 1 else f"not {name}", name), class_indices


def _expand_columns(
    names: tuple[str, ...],
    columns: list[Vector | Labels],
    is_used: BoolArray,
    references: dict[str, str],
    notes: list[str],
) -> tuple[Matrix, tuple[str, ...], tuple[Category, ...]]:
    """Return X, the names of its features, and the categories among them."""
    features: list[str] = []
    encoded: list[tuple[int, Category | None, np.ndarray]] = []
    for name, column in zip(names, columns, strict=True):
        start, category = len(features), None
        values: np.ndarray
        if isinstance(column, Labels):
            category, values = make_category(
                name, column, is_used, references.get(name), start, notes
            )
        else:
            values = column if is_used.all() else column[is_used]
        features += category.format_feature_names() if category else [name]
        encoded.append((start, category, values))
    row_count = int(np.count_nonzero(is_used))
    if len(features) > max(len(names), min(MAX_EXPANDED_FEATURES, MAX_CELLS // row_count)):
        raise LimitExceededError(
            f"The categories expand to {len(features):,} features in {row_count:,} rows. "
            "The limits "
            f"are {MAX_EXPANDED_FEATURES} features and {MAX_CELLS:,} values: leave out a column."
        )
    X = np.empty((len(features), row_count))
    for start, category, values in encoded:
        X[category.indices if category else start] = (
            category.encode_levels(values) if category else values
        )
    return X.T, tuple(features), tuple(category for _, category, _ in encoded if category)


def read_table_labels(table: Table, name: str, is_exact: bool) -> Labels:
    labels = read_labels(table.get_cells(name), name, is_exact or table.is_own_export)
    if table.grid.separator is None and Placeholder.UNCOMPUTED_FORMULA.value in labels.names:
        raise make_formula_error(name)
    return labels


def _count_rows(table: Table, used_count: int, skipped: list[SkippedRows]) -> RowCounts:
    is_filled, layout = table.grid.filled_counts > 0, table.layout
    header_count = int(layout.header_index is not None and is_filled[layout.header_index])
    return RowCounts(
        used_count,
        sum(len(group.row_numbers) for group in skipped),
        header_count,
        int(is_filled[: layout.first_data_index].sum()) - header_count,
        int(np.count_nonzero(~is_filled)),
    )


def _skip_unlabeled_total(columns: list[Vector], labels: Labels, rows: RowFilter) -> None:
    """Skip a last row whose label is unique and whose features are the others' sums or means."""
    if not columns or len(labels.codes) < 6 or (labels.codes[:-1] == labels.codes[-1]).any():
        return
    for aggregate, tolerance in ((np.nansum, 1e-6), (np.nanmean, 1e-3)):
        if all(
            np.isfinite(c[:-1]).any() and np.isclose(c[-1], aggregate(c[:-1]), tolerance, 0)
            for c in columns
        ):
            rows.skip([-1], "the total or the average of the rows above", True)


def _filter_labels(
    table: Table,
    name: str,
    labels: Labels,
    choice: ColumnChoice,
    rows: RowFilter,
    weights: Vector | None,
) -> list[int]:
    """Skip the rows whose label is missing, stray or not kept, and return the remaining labels."""

    def skip_labels(indices: list[int], reason: str, is_warning: bool = False) -> None:
        if indices:
            rows.skip(np.isin(labels.codes, indices), reason, is_warning)

    def count_labels() -> IndexArray:
        is_counted = rows.is_used if weights is None else rows.is_used & (weights > 0)
        codes = labels.codes if is_counted.all() else labels.codes[is_counted]
        return np.bincount(codes, minlength=len(labels.names))

    kept = [labels.get_index(label) for label in choice.keep]
    named = kept + [labels.get_index(label) for label in choice.positive]
    is_exact = choice.exact_labels or table.is_own_export
    missing = [k for k in labels.find_missing() if not (is_exact and labels.names[k])]
    coded = find_missing_codes(labels.names, choice.missing_values)
    # 0 may be both a code and a class, so the two commonest labels stay if no others would.
    coded = sorted(set(coded) - set(missing), key=lambda k: np.count_nonzero(labels.codes == k))
    missing += coded[: max(0, len(labels.names) - len(missing) - 2)]
    skip_labels([k for k in missing if k not in named], f"{quote_text(name)} is missing")
    if kept:
        others = [k for k in range(len(labels.names)) if k not in kept]
        skip_labels(others, "the class is not one of those kept")
    elif not is_exact and weights is None and len(labels.names) > 2:  # a weighted row may be many
        strays = [k for k in labels.find_outlier_labels(count_labels()) if k not in named]
        spellings = format_list(quote_text(labels.spellings[k][0]) for k in strays)
        skip_labels(strays, f"stray label {spellings}; keep it if it is a real class", True)
    present: list[int] = np.flatnonzero(count_labels()).tolist()
    if not present:
        reason = rows.skipped[0] if not rows.is_used.any() else "Every weight is 0."
        raise InputError(f"No row is usable. {reason}")
    if len(present) == 1:
        raise InputError(
            f"The label {quote_text(name)} has only one class, "
            f"{quote_text(labels.names[present[0]])}, in the usable rows; at least two are needed."
        )
    return present


def _check_class_count(column_name: str, classes: list[str], row_count: int) -> None:
    values = map(parse_numeric_label, classes)
    fraction_count = sum(value is not None and not value.is_integer() for value in values)
    if len(classes) > MAX_CLASSES or (fraction_count > 2 and len(classes) > row_count / 2):
        raise make_class_count_error(column_name, len(classes), classes[len(classes) // 2])
