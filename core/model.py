"""A model with its weights set, and `fit`, which finds the best one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import FloatArray, LabelArray, Matrix, Vector
from core.features import FeatureTransform
from core.functions import softmax
from core.objective import BLOCK_SIZE
from core.problem import Problem, prepare_problem
from core.scores import expand_class_scores, predict_classes
from core.status import Status
from core.weighting import ClassWeight


@dataclass(frozen=True, eq=False)
class Model:
    problem: Problem = field(repr=False)
    features: FeatureTransform = field(repr=False)
    W: Matrix  # on the terms of `features`
    cost: float
    divergence_threshold: float = field(default=math.inf, repr=False)

    @classmethod
    def from_optimum(cls, problem: Problem) -> Self:
        return cls(problem, problem.optimum.features, problem.optimum.W, problem.optimum.cost)

    @classmethod
    def from_weights(cls, problem: Problem, W: Matrix, threshold: float = math.inf) -> Self:
        """`W` applies to the training terms, and a cost above `threshold` has diverged."""
        return cls(problem, problem.features, W, float(problem.objective.cost(W)), threshold)

    @property
    def classes(self) -> LabelArray:
        return self.problem.classes

    @property
    def status(self) -> Status:
        return self.problem.get_status(self.cost, self.divergence_threshold)

    @property
    def accuracy(self) -> float:
        """On the training rows."""
        return float(self.problem.compute_accuracy(self.features, self.W))

    @property
    def weights(self) -> FloatArray:
        """(d,) for two classes and (K, d) for more; in the units of X at degree 1."""
        w = self.features.report_weights(self.W)[:, :-1].copy()
        return w[0] if len(w) == 1 else w

    @property
    def bias(self) -> float | Vector:
        b = self.features.report_weights(self.W)[:, -1].copy()
        return float(b[0]) if len(b) == 1 else b

    @property
    def scaling(self) -> dict[str, Vector]:
        """The means and scales, of the features and of the terms, that `weights` assume."""
        inputs, terms = self.features.get_reported_scalers()
        return {
            "feature_means": inputs.mean.copy(),
            "feature_scales": inputs.scale.copy(),
            "term_means": terms.mean.copy(),
            "term_scales": terms.scale.copy(),
        }

    @property
    def terms(self) -> list[str]:
        """The name of the term that each weight multiplies."""
        return self.features.terms.format_names(self.problem.schema.format_feature_names())

    @property
    def collinear_terms(self) -> list[str]:
        """The terms whose weights are not unique, because each is a combination of the others."""
        names = [*self.terms, "bias"]
        return [names[j] for j in self.problem.optimum.collinear_terms]

    def __repr__(self) -> str:
        text = f"Model(status={self.status}, cost={self.cost:.6g}"
        if self.collinear_terms:
            text += f"; the weights of {', '.join(self.collinear_terms)} are not unique"
        if self.features.degree > 1 and self.features.input_scaler:
            text += "; the weights apply to scaled features, see `scaling`"
        return text + ")"

    def compute_scores(self, X: ArrayLike) -> Matrix:
        """Return z for each row of weights and each example: (R, m)."""
        examples = self.problem.schema.convert(X)
        if self.features.terms.derived:
            self.features.terms.validate_domain(
                examples, self.problem.schema.format_feature_names()
            )
        blocks = np.array_split(examples, 1 + len(examples) // BLOCK_SIZE)
        with np.errstate(over="ignore", invalid="ignore"):
            Z = np.hstack([self.W @ self.features.transform(block) for block in blocks])
        if not (is_finite := np.isfinite(Z).all(axis=0)).all():
            raise ValueError(
                f"X has a value too large for degree {self.features.degree}, "
                f"{np.abs(examples[is_finite.argmin()]).max():g}, in row {is_finite.argmin()}."
            )
        return Z

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """(m, K), in the order of `classes`."""
        return softmax(expand_class_scores(self.compute_scores(X)), axis=0).T

    def predict(self, X: ArrayLike) -> LabelArray:
        return self.classes[predict_classes(self.compute_scores(X))]


def fit(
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
) -> Model:
    """Return the model with the lowest cost J.

    Where no finite weights are best, the status is `separable`, and the weights are finite ones
    whose cost is within 1e-9 of the infimum, or further with extreme outliers.
    """
    return Model.from_optimum(
        prepare_problem(
            X,
            y,
            lam,
            degree,
            standardize,
            l1_ratio=l1_ratio,
            sample_weight=sample_weight,
            class_weight=class_weight,
            terms=terms,
        )
    )
