"""A model in the form that the player evaluates: a function of the plot's two coordinates."""

import math

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from core.features import FeatureTransform, Scaler
from core.terms import TermSet
from logit_lab.analysis.slices import Slice, get_plotted_terms
from logit_lab.protocol.base import Frames, Series, SeriesLike, make_series
from logit_lab.protocol.layers import DerivedTermSpec, ModelSpec, RowScores


def make_model_spec(
    features: FeatureTransform,
    W: FloatArray,
    focus: int | None = None,
    threshold: SeriesLike = 0,
    *,
    plane: Slice | None = None,
) -> ModelSpec:
    """`W` is one matrix, or one for each frame. With over two features, `plane` is required."""
    terms, n = features.terms, features.feature_count
    axes, values = (plane.axes, plane.fixed_values) if plane else (tuple(range(n)), np.zeros(n))
    scaler = features.input_scaler or Scaler.make_identity(terms.input_count)
    weights = features.term_scaler.unscale_weights(W) if features.term_scaler else W
    powers, substitution = _substitute_values(terms, scaler, axes, values)
    weights, rows = weights @ substitution, None
    if plane and plane.split.dataset.is_wide:
        rows = RowScores(_wrap_weights(W), get_plotted_terms(plane.split, features))

    def describe_operand(j: int) -> list[float]:
        return [
            *(float(axes[i : i + 1] == (j,)) for i in (0, 1)),
            0 if j in axes else float(values[j]),
        ]

    derived = [
        DerivedTermSpec(
            term.function,
            term.power,
            [describe_operand(terms.numeric_features[i]) for i in term.operands],
        )
        for term in terms.derived.values()
    ]
    return ModelSpec(
        _wrap_weights(weights),
        powers,
        derived,
        [*scaler.mean[list(axes)].tolist(), 0][:2],
        [*scaler.scale[list(axes)].tolist(), 1][:2],
        max(2, W.shape[-2]),
        focus,
        make_series(threshold),
        rows,
    )


def _wrap_weights(W: FloatArray) -> Series:
    return Frames(W) if W.ndim == 3 else W


def _substitute_values(
    terms: TermSet, scaler: Scaler, axes: tuple[int, ...], values: Vector
) -> tuple[list[list[int]], Matrix]:
    """Fix the features that are not `axes` at `values`.

    Return the powers of the two axes that remain, and the matrix that takes the weights to those
    of these powers and then of the unscaled derived terms.
    """
    n, monomials = terms.feature_count, [*terms.monomials, ()]
    scaled = ((values - scaler.mean[:n]) / scaler.scale[:n]).tolist()
    keys = [
        (each.count(axes[0]), each.count(axes[1]) if len(axes) > 1 else 0) for each in monomials
    ]
    columns = {
        key: index
        for index, key in enumerate(
            sorted(set(keys), key=lambda key: (not any(key), sum(key), key[1]))
        )
    }
    substitution = np.zeros((len(monomials), len(columns) + len(terms.derived)))
    for j, (monomial, key) in enumerate(zip(monomials, keys, strict=True)):
        if n <= j < terms.input_count:
            substitution[j, len(columns) + j - n] = 1 / scaler.scale[j]
            substitution[j, columns[key]] = -scaler.mean[j] / scaler.scale[j]
        else:
            substitution[j, columns[key]] = math.prod(scaled[i] for i in monomial if i not in axes)
    return list(map(list, columns)), substitution
