"""Validated data, expanded into terms and ready for training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core import validation
from core.arrays import FloatArray, IndexArray, LabelArray, Matrix, Vector, is_bounded
from core.categories import Category, collect_indicators
from core.derived_terms import DERIVED_TERMS
from core.features import FeatureTransform
from core.objective import Objective
from core.penalty import Penalty
from core.schema import InputSchema, infer_schema
from core.scores import encode_targets
from core.solvers.newton import SolverOptions
from core.solvers.optimum import Optimum, find_optima
from core.status import CONVERGED_GAP, Status
from core.terms import TermSet
from core.weighting import (
    ClassWeight,
    combine_weights,
    compute_class_weights,
    validate_sample_weight,
)


@dataclass(frozen=True, eq=False)
class Problem:
    classes: LabelArray
    y: IndexArray  # each example's index into `classes`
    schema: InputSchema
    examples: Matrix  # (m, n), in the data's units
    features: FeatureTransform
    X: Matrix  # the terms
    Y: Matrix
    lam: float
    l1_ratio: float = 0.0
    sample_weights: Vector | None = None  # all above 0
    class_weights: Vector | None = None
    solver_options: SolverOptions = field(default_factory=SolverOptions)

    @cached_property
    def objective(self) -> Objective:
        weights = combine_weights(self.sample_weights, self.class_weights, self.y)
        m = len(self.y) if weights is None else float(weights.sum())
        penalty = Penalty(self.lam, m, None, self.l1_ratio) if self.lam else None
        return Objective(self.X, self.Y, penalty, weights)

    @cached_property
    def optimum(self) -> Optimum:
        return self.find_optima(np.array([self.lam]))[0]

    def find_optima(self, lams: Vector) -> list[Optimum]:
        objective = self.replace_lam(float(lams[0])).objective
        return find_optima(self.examples, self.features, objective, lams, self.solver_options)

    def replace_lam(self, lam: float) -> Self:
        return self if lam == self.lam else replace(self, lam=lam)

    def make_data_objective(
        self,
        features: FeatureTransform,
        X: Matrix,
        y: IndexArray,
        sample_weights: Vector | None = None,
    ) -> Objective:
        """Return the unpenalized objective of the rows X (m, n), for weights on `features`."""
        weights = combine_weights(sample_weights, self.class_weights, y)
        if features is self.features and X is self.examples:
            return Objective(self.X, self.Y, None, weights)
        return Objective(features.transform(X), encode_targets(y, len(self.Y)), None, weights)

    def make_training_objective(self, features: FeatureTransform) -> Objective:
        return self.make_data_objective(features, self.examples, self.y, self.sample_weights)

    def compute_accuracy(self, features: FeatureTransform, W: FloatArray) -> FloatArray:
        """The fraction of the real examples, so without the class weights."""
        return replace(
            self.make_training_objective(features), weights=self.sample_weights
        ).accuracy(W)

    def omit_examples(self, omitted_weights: Vector) -> Self:
        """Return the problem without this much of each row. It is standardized on the rest."""
        rest = (1 if self.sample_weights is None else self.sample_weights) - omitted_weights
        examples, y = self.examples[mask := rest > 0], self.y[mask]
        weights = None if self.sample_weights is None else rest[mask]
        features, X = FeatureTransform.fit_transform(
            examples,
            self.features.terms,
            bool(self.features.input_scaler),
            combine_weights(weights, self.class_weights, y),
        )
        Y = encode_targets(y, len(self.Y))
        return replace(
            self, y=y, examples=examples, features=features, X=X, Y=Y, sample_weights=weights
        )

    def get_status(self, cost: float, divergence_threshold: float) -> Status:
        """Return the status of a model with this cost."""
        if not cost <= divergence_threshold:
            return Status.DIVERGED
        if self.optimum.status is Status.CONVERGED and cost - self.optimum.cost > CONVERGED_GAP:
            return Status.STEP_LIMIT
        return self.optimum.status


def prepare_problem(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 0.0,
    degree: int = 1,
    standardize: bool = False,
    *,
    l1_ratio: float = 0.0,
    sample_weight: ArrayLike | None = None,
    class_weight: ClassWeight = None,
    terms: Sequence[str] = (),
    categories: Sequence[Category] = (),
) -> Problem:
    """`categories` describes the 0/1 columns of an X that is already expanded."""
    lam = validation.validate_non_negative("lam", lam)
    degree = validation.validate_integer("degree", degree, 1, validation.MAX_DEGREE)
    if validation.validate_non_negative("l1_ratio", l1_ratio) > 1:
        raise ValueError(f"l1_ratio must be from 0 to 1; got {l1_ratio}.")
    if isinstance(terms, str) or not set(terms) <= DERIVED_TERMS.keys():
        raise ValueError(f"terms must be a list from {', '.join(DERIVED_TERMS)}; got {terms!r}.")
    validation.validate_row_order(X, y)
    validation.validate_row_order(X, sample_weight, "sample_weight")
    schema, examples = infer_schema(X)
    m, n = examples.shape
    term_set = TermSet(n, degree, collect_indicators(categories or schema.categories), tuple(terms))
    if terms:
        term_set.validate_operands()
        term_set.validate_domain(examples, schema.format_feature_names())
    weights, is_used = (
        None if sample_weight is None else validate_sample_weight(sample_weight, m),
        None,
    )
    if weights is not None and not weights.all():
        is_used = weights > 0
        examples, weights = examples[is_used], weights[is_used]
    classes, class_indices = validation.encode_labels(y, m, is_used)
    class_weights = compute_class_weights(class_weight, classes, class_indices, weights)
    R, D = 1 if len(classes) == 2 else len(classes), term_set.term_count + 1
    if R * D > validation.MAX_WEIGHT_COUNT:
        raise ValueError(
            f"{n} features at degree {degree} need {R * D:,} weights; "
            f"the limit is {validation.MAX_WEIGHT_COUNT:,}."
        )
    if degree > 1:
        validation.validate_array_size(f"{m:,} rows of {n} features at degree {degree}", m * D)
    limit = validation.MAX_TERM ** (1 / max(2 if terms else 1, 1 if standardize else degree))
    if not is_bounded(examples, math.nextafter(limit, math.inf)):
        raise ValueError(
            f"X has a value too large for degree {degree}, {np.abs(examples).max():g}. "
            "Rescale or standardize it."
        )
    features, expanded = FeatureTransform.fit_transform(
        examples, term_set, standardize, combine_weights(weights, class_weights, class_indices)
    )
    # Never the caller's array, which may change before the optimum is computed.
    examples = np.array(examples, order="F") if standardize else expanded[:n].T
    Y = encode_targets(class_indices, R)
    return Problem(
        classes,
        class_indices,
        schema,
        examples,
        features,
        expanded,
        Y,
        lam,
        float(l1_ratio),
        weights,
        class_weights,
    )
