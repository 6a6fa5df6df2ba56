"""From data to a model's terms, with or without standardization."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from core.terms import TermSet


@dataclass(frozen=True, eq=False)
class Scaler:
    """x ↦ (x − mean) / scale, for each row."""

    mean: Vector
    scale: Vector

    @classmethod
    def make_identity(cls, size: int) -> Self:
        return cls(np.zeros(size), np.ones(size))

    @classmethod
    def fit(cls, X: Matrix, weights: Vector | None = None) -> Self:
        """To mean 0 and standard deviation 1. A constant row becomes exactly 0."""
        is_constant = X.min(axis=1) == X.max(axis=1)
        mean = np.where(is_constant, X[:, 0], np.average(X, 1, weights))
        squares = ((row - center) ** 2 for row, center in zip(X, mean, strict=True))
        scale = np.sqrt([np.average(each, weights=weights) for each in squares])
        return cls(mean, np.where(is_constant | (scale == 0), 1.0, scale))

    def transform_in_place(self, X: Matrix) -> None:
        X -= self.mean[:, None]
        X /= self.scale[:, None]

    def scale_weights(self, W: Matrix) -> Matrix:
        """Return the weights and bias that give the same scores on the scaled rows."""
        return np.column_stack([W[:, :-1] * self.scale, W[:, -1] + W[:, :-1] @ self.mean])

    def unscale_weights(self, W: FloatArray) -> FloatArray:
        """Return the weights and bias that give the same scores on the unscaled rows."""
        w = W[..., :-1] / self.scale
        return np.concatenate([w, W[..., -1:] - (w @ self.mean)[..., None]], axis=-1)


@dataclass(frozen=True, eq=False)
class FeatureTransform:
    """From data to the terms that the weights multiply: scale, expand, scale again.

    Scaling before the expansion as well as after it keeps high powers from being nearly collinear.
    A scaler is None where that step is skipped.
    """

    terms: TermSet
    input_scaler: Scaler | None = None
    term_scaler: Scaler | None = None

    @property
    def feature_count(self) -> int:
        return self.terms.feature_count

    @property
    def degree(self) -> int:
        return self.terms.degree

    @classmethod
    def fit_transform(
        cls, X: Matrix, term_set: TermSet, standardize: bool, weights: Vector | None = None
    ) -> tuple[Self, Matrix]:
        """Fit the scalers to the training rows X (m, n), and return those rows' terms too."""
        input_scaler = term_scaler = None
        if standardize:
            input_scaler = Scaler.fit(np.ascontiguousarray(term_set.compute_inputs(X)), weights)
        terms = cls(term_set, input_scaler).transform(X)
        if standardize and term_set.degree > 1:
            term_scaler = Scaler.fit(terms[:-1], weights)
            term_scaler.transform_in_place(terms[:-1])
        return cls(term_set, input_scaler, term_scaler), terms

    def transform(self, X: Matrix) -> Matrix:
        """(m, n) in the data's units to (d + 1, m)."""
        columns = self.terms.compute_inputs(X)
        if self.input_scaler:
            columns = np.array(columns, order="C")
            self.input_scaler.transform_in_place(columns)
        terms = self.terms.expand_inputs(columns)
        if self.term_scaler:
            self.term_scaler.transform_in_place(terms[:-1])
        return terms

    def report_weights(self, W: FloatArray) -> FloatArray:
        """Return W in the data's units at degree 1, and unchanged at a higher degree."""
        return self.input_scaler.unscale_weights(W) if self.degree == 1 and self.input_scaler else W

    def get_reported_transform(self) -> Self:
        """Return the transform whose terms `report_weights`' result applies to."""
        return self if self.degree > 1 else type(self)(self.terms)

    def get_reported_scalers(self) -> tuple[Scaler, Scaler]:
        """Return the input scaler and the term scaler that `report_weights`' result needs."""
        input_scaler = self.input_scaler if self.degree > 1 else None
        return (
            input_scaler or Scaler.make_identity(self.terms.input_count),
            self.term_scaler or Scaler.make_identity(self.terms.term_count),
        )
