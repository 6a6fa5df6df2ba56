"""A split and a model's settings as a `core` problem."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core import Model
from core.arrays import IndexArray, Vector
from core.features import FeatureTransform
from core.objective import Objective
from core.problem import Problem, prepare_problem
from core.scores import cross_entropy, encode_targets, expand_class_scores
from core.solvers.newton import SolverOptions
from core.terms import DomainError, TermSet
from core.weighting import balance_totals, combine_weights
from logit_lab.analysis.cache import cached
from logit_lab.analysis.splits import Split, TooFewClassesError
from logit_lab.datasets.dataset import Dataset
from logit_lab.formatting import quote_text
from logit_lab.limits import InputError
from logit_lab.settings.schema import ModelSettings

LIMIT_ADVICE = "Lower the degree, or use fewer rows or classes."


def get_problem(split: Split, model: ModelSettings) -> Problem:
    problem = _prepare_terms(split, split.get_terms(model), split.is_standardized(model))
    return (
        _apply_penalty(problem, model.lam, model.l1_ratio)
        if model.lam or model.l1_ratio
        else problem
    )


def get_optimal_model(split: Split, model: ModelSettings) -> Model:
    return Model.from_optimum(get_problem(split, model))


@cached
def omit_worst_row(split: Split, problem: Problem) -> Split:
    """Return the data without the training row whose loss at the optimum is the largest."""
    optimum = problem.optimum
    J = problem.make_training_objective(optimum.features)
    worst = split.training_row_indices[cross_entropy(optimum.W @ J.X, J.Y).argmax()]
    data = replace(split.dataset, fixed_ranges=split.dataset.feature_ranges)
    return replace(split, dataset=data.select_rows(np.arange(len(data.y)) != worst))


@cached
def replace_dataset(split: Split, dataset: Dataset) -> Split:
    return replace(split, dataset=dataset)


def compute_point_scores(model: Model, point: ArrayLike) -> Vector:
    """Return each class's score at a point of the plot. With one feature, its height is unused."""
    try:
        Z = model.compute_scores([np.asarray(point)[: model.features.feature_count]])
    except ValueError as error:
        if isinstance(error, DomainError):
            raise InputError(
                f"The point is outside the domain of a term, at {error.value:g}."
            ) from error
        raise InputError(
            f"The point is too far from the data: its score overflows at degree "
            f"{model.features.degree}."
        ) from error
    return expand_class_scores(Z)[:, 0]


def validate_terms(
    terms: TermSet, data: Dataset, subject: str = "", row_numbers: IndexArray | None = None
) -> None:
    """Raise an InputError that names the row, or else `subject`, at which a term is undefined."""
    try:
        terms.validate_domain(data.X)
    except DomainError as error:
        name = quote_text(terms.format_input_names(data.features)[error.term_index])
        number = error.row + 1 if row_numbers is None else row_numbers[error.row]
        raise InputError(
            f"{subject or f'Row {number:,}'} has {error.value:g}, where {name} is not defined."
        ) from error


@cached
def _prepare_terms(split: Split, terms: TermSet, standardize: bool) -> Problem:
    if len(split.class_names) < 2:
        raise TooFewClassesError
    size = split.get_size(terms)
    size.check_fit(LIMIT_ADVICE)
    validate_terms(terms, split.dataset)
    data = split.training_data
    try:
        problem = prepare_problem(
            data.X,
            data.y,
            0,
            terms.degree,
            standardize,
            sample_weight=data.weights,
            class_weight="balanced" if split.is_balanced else None,
            terms=tuple(terms.derived),
            categories=data.categories,
        )
    except ValueError as error:
        raise InputError(str(error)) from error
    # A link must give the same digits in every host.
    options = SolverOptions(size.compute_max_iterations(), allows_single_precision=False)
    return replace(problem, solver_options=options)


@cached
def _apply_penalty(problem: Problem, lam: float, l1_ratio: float) -> Problem:
    return replace(problem, lam=lam, l1_ratio=l1_ratio)


@cached
def get_test_objective(split: Split, features: FeatureTransform) -> Objective | None:
    """Return the unpenalized objective of the test rows, for weights on `features`."""
    data, class_count = split.test_data, len(split.class_names)
    if data is None:
        return None
    y = np.searchsorted(split.nonempty_class_indices, data.y)
    weights = data.weights
    if split.is_balanced:
        training = split.training_data
        totals = np.bincount(training.y, training.weights)[split.nonempty_class_indices]
        weights = combine_weights(weights, balance_totals(totals), y)
    Y = encode_targets(y, 1 if class_count == 2 else class_count)
    return Objective(features.transform(data.X), Y, None, weights)
