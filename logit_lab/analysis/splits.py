"""The data that the settings select, split into training and test rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from core.arrays import BoolArray, IndexArray, Vector
from core.splits import compute_test_weights, make_stratified_mask
from core.terms import TermSet
from logit_lab.analysis.cache import cached
from logit_lab.analysis.resources import ProblemSize, check_resource_limits
from logit_lab.datasets.catalog import (
    CATALOG,
    BundledData,
    GeneratedData,
    generate_dataset,
    load_feature_subset,
)
from logit_lab.datasets.dataset import EMPTY_PLANE, Dataset
from logit_lab.limits import InputError
from logit_lab.settings.schema import OWN_DATA_FIELDS, DataSettings, ModelSettings

MAX_PLOTTED_POINTS, MIN_PLOTTED_POINTS = 20_000, 600
MAX_PLOTTED_VALUES = 100_000  # rows × features: beyond two features, the player needs them all


class TooFewClassesError(InputError):
    """The data has fewer than two classes, as a drawing does at first."""

    def __init__(self) -> None:
        super().__init__("There is nothing to learn yet: draw points of at least two classes.")


@dataclass(frozen=True, eq=False)
class Split:
    dataset: Dataset
    is_real: bool  # real data starts standardized, since raw columns can need 100,000 steps
    test_fraction: float = 0.0
    seed: int = 0  # for the split, the batches and random starting weights
    is_balanced: bool = False
    max_plotted_count: int = MAX_PLOTTED_POINTS
    measure_message: Callable[[str], tuple[float, ...]] | None = None  # from typed text to a row
    note: str = ""  # for the corner of a plot

    @cached_property
    def nonempty_class_indices(self) -> IndexArray:
        """A model's class k is the data set's class `nonempty_class_indices[k]`."""
        return np.flatnonzero(np.bincount(self.dataset.y))

    @cached_property
    def class_names(self) -> list[str]:
        return [self.dataset.classes[k] for k in self.nonempty_class_indices]

    @cached_property
    def test_weights(self) -> Vector:
        """The part of each row's weight that is held out."""
        if not self.test_fraction:
            return np.zeros(len(self.dataset.y))
        return compute_test_weights(
            self.dataset.y, self.dataset.weights, self.test_fraction, self.seed
        )

    @cached_property
    def is_test(self) -> BoolArray:
        """Whether all of each row is held out."""
        return self.test_weights >= (1 if self.dataset.weights is None else self.dataset.weights)

    @cached_property
    def training_data(self) -> Dataset:
        data = self.dataset
        if not self.test_fraction:
            return data
        weights = None if data.weights is None else data.weights - self.test_weights
        return replace(data, weights=weights).select_rows(self.training_row_indices)

    @cached_property
    def test_data(self) -> Dataset | None:
        weights = None if self.dataset.weights is None else self.test_weights
        return (
            replace(self.dataset, weights=weights).select_rows(self.test_weights > 0)
            if self.test_weights.any()
            else None
        )

    @cached_property
    def training_row_indices(self) -> IndexArray:
        return np.flatnonzero(~self.is_test)

    @cached_property
    def plotted_row_indices(self) -> IndexArray:
        """All the rows, or a stratified sample."""
        y = self.dataset.y
        return np.flatnonzero(~make_stratified_mask(y, 1 - self.max_plotted_count / max(len(y), 1)))

    def get_focus_class(self, requested: int) -> int:
        """Return the class that is set against the rest. With two classes it is class 1."""
        class_count = len(self.class_names)
        return 1 if class_count <= 2 else min(requested, class_count - 1)

    def is_standardized(self, model: ModelSettings) -> bool:
        return self.is_real if model.standardize is None else model.standardize

    def get_terms(self, model: ModelSettings) -> TermSet:
        data = self.dataset
        return TermSet(len(data.features), model.degree, data.indicators, model.terms)

    def get_size(self, terms: TermSet) -> ProblemSize:
        return ProblemSize.from_counts(len(self.dataset.y), terms, len(self.class_names))


@cached
def load_split(data: DataSettings) -> Split:
    entry = CATALOG.get(data.source)
    if isinstance(entry, GeneratedData):
        check_resource_limits(0, 3 * data.row_count, "")
        dataset = generate_dataset(
            data.source, data.row_count, data.noise, data.class_count, data.balance, data.seed
        )
        return Split(dataset, False, data.test_fraction, data.seed, data.is_balanced)
    measure = None
    if isinstance(entry, BundledData):
        dataset, is_real = load_feature_subset(data.source, data.columns), bool(entry.credit)
        measure = entry.measure_message and partial(
            _measure_columns, entry.measure_message, data.columns or entry.default_columns
        )
    else:
        dataset = getattr(data, OWN_DATA_FIELDS[data.source]) or EMPTY_PLANE
        is_real = dataset is data.upload
    count = int(
        np.clip(MAX_PLOTTED_VALUES // len(dataset.features), MIN_PLOTTED_POINTS, MAX_PLOTTED_POINTS)
    )
    return Split(dataset, is_real, data.test_fraction, data.seed, data.is_balanced, count, measure)


def _measure_columns(
    measure: Callable[[str], tuple[float, ...]], columns: tuple[int, ...], text: str
) -> tuple[float, ...]:
    return tuple(np.take(measure(text), columns).tolist())


@cached
def make_one_vs_rest(split: Split, requested_class: int) -> Split:
    """Return every row, with one class against the rest."""
    data, names, k = split.dataset, split.class_names, split.get_focus_class(requested_class)
    if len(names) < 2:
        raise TooFewClassesError
    y = (data.y == split.nonempty_class_indices[k]).astype(np.intp)
    classes = (names[0] if len(names) == 2 else f"not {names[k]}", names[k])
    return replace(split, dataset=replace(data, y=y, classes=classes), test_fraction=0.0, seed=0)


@cached
def select_first_feature(split: Split) -> Split:
    return replace(split, dataset=split.dataset.select_features([0]))


@cached
def select_plotted_rows(split: Split) -> Dataset:
    return split.dataset.select_rows(split.plotted_row_indices)
