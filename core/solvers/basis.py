"""The polynomial basis that the solver works in, and the conversion of its weights.

The powers of a year, or of a column standardized by an outlier, are collinear in floating point.
The powers of (x − median) / spread span the same polynomials and are not.
"""

import math
from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from core.arrays import IndexArray, Matrix, Vector
from core.features import FeatureTransform, Scaler
from core.terms import TermSet

SAMPLE_SIZE = 500
MAX_CENTERED_TERM = 1e280  # its product with a weight is still finite
MAX_SPREAD = 8  # in median absolute deviations: values further out are outliers


def make_centered_transform(examples: Matrix, terms: TermSet) -> FeatureTransform:
    """Return a transform that maps each input, apart from its outliers, into [−1, 1]."""
    sample = np.array(
        terms.compute_inputs(examples[:: 1 + len(examples) // SAMPLE_SIZE]), order="C"
    )
    sample.sort()
    degree = terms.degree
    centers, spreads = np.empty((2, len(sample)))
    for j, values in enumerate(sample):
        # Distinct values, so that a frequent missing-value code is still an outlier.
        distinct = values[np.concatenate([[True], values[1:] != values[:-1]])]
        if j in terms.indicators:
            centers[j], spreads[j] = 0, 1
            continue
        if len(distinct) <= degree + 1:  # the sample may have missed rare values
            distinct = np.unique(terms.compute_inputs(examples)[j])
        centers[j] = min(distinct[(len(distinct) - 1) // 2], distinct[len(distinct) // 2], key=abs)
        deviations = np.sort(np.abs(distinct - centers[j]))
        spread = min(deviations[-1], MAX_SPREAD * deviations[len(distinct) // 2])
        spreads[j] = max(spread, deviations[-1] / MAX_CENTERED_TERM ** (1 / degree)) or 1.0
    return FeatureTransform(terms, Scaler(centers, spreads))


@np.errstate(over="ignore", invalid="ignore")  # callers check that the result reproduces the cost
def compute_weight_conversion(source: FeatureTransform, target: FeatureTransform) -> Matrix:
    """Return T such that W @ T on `target`'s terms gives the scores of W on `source`'s.

    With u = a·x + b, the binomial theorem expands each monomial of u into monomials of x.
    `source` must have no term scaler.
    """
    identity = Scaler.make_identity(source.terms.input_count)
    old, new = source.input_scaler or identity, target.input_scaler or identity
    a_and_b = np.array([new.scale, new.mean - old.mean]) / old.scale
    a, b = source.terms.expand_inputs(a_and_b.T).T
    rows, columns, cofactors, binomials = _list_divisors(source.terms)
    T = np.zeros((len(a), len(a)))
    T[rows, columns] = binomials * a[columns] * b[cofactors]
    return target.term_scaler.scale_weights(T) if target.term_scaler else T


@cache
def _list_divisors(terms: TermSet) -> tuple[IndexArray, IndexArray, IndexArray, Vector]:
    """For each monomial and divisor of it: both indices, the quotient's, and the coefficient."""
    indices = {term: j for j, term in enumerate([*terms.monomials, ()])}
    entries = []
    for monomial, j in indices.items():
        powers = Counter(monomial)
        for exponents in product(*(range(power + 1) for power in powers.values())):
            divisor = Counter(dict(zip(powers, exponents, strict=True)))
            factors = (indices[tuple(part.elements())] for part in (divisor, powers - divisor))
            entries.append(
                [j, *factors, math.prod(map(math.comb, powers.values(), exponents, strict=True))]
            )
    rows, columns, cofactors, binomials = np.array(entries).T
    return rows, columns, cofactors, binomials.astype(float)
