"""Which terms a model has: the features, any derived terms, and their polynomial products."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations_with_replacement

import numpy as np

from core.arrays import CHUNK_SIZE, Matrix
from core.derived_terms import DERIVED_TERMS, DerivedTerm

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

type Monomials = tuple[tuple[int, ...], ...]


class DomainError(ValueError):
    """A derived term is not defined at `row`."""

    def __init__(self, term_index: int, row: int, name: str, value: float) -> None:
        super().__init__(f"The term {name} is not defined in row {row}, where it gets {value:g}.")
        self.term_index, self.row, self.value = term_index, row, value


def format_feature_symbols(feature_count: int) -> tuple[str, ...]:
    """x for one feature, and x₁, x₂, … for more."""
    if feature_count == 1:
        return ("x",)
    return tuple(f"x{j + 1}".translate(SUBSCRIPTS) for j in range(feature_count))


@cache
def _list_monomials(input_count: int, factors: tuple[int, ...], degree: int) -> Monomials:
    products = (combinations_with_replacement(factors, size) for size in range(2, degree + 1))
    return (*((j,) for j in range(input_count)), *chain.from_iterable(products))


@dataclass(frozen=True)
class TermSet:
    """The inputs are the features and then the derived terms. Only numeric features multiply."""

    feature_count: int
    degree: int = 1
    indicators: frozenset[int] = frozenset()  # the 0/1 features that stand for categories
    derived_keys: tuple[str, ...] = ()  # of `DERIVED_TERMS`

    @cached_property
    def numeric_features(self) -> tuple[int, ...]:
        return tuple(j for j in range(self.feature_count) if j not in self.indicators)

    @cached_property
    def derived(self) -> dict[str, DerivedTerm]:
        """Without those that the polynomial spans, or whose feature is absent."""
        return {
            key: term
            for key, term in DERIVED_TERMS.items()
            if key in self.derived_keys
            and max(term.operands) < len(self.numeric_features)
            and self.degree < (term.degree or math.inf)
        }

    @property
    def input_count(self) -> int:
        return self.feature_count + len(self.derived)

    @property
    def term_count(self) -> int:
        """Without the bias. It is computed without listing the terms, which may be too many."""
        n = len(self.numeric_features)
        return math.comb(n + self.degree, n) - 1 - n + self.input_count

    @property
    def monomials(self) -> Monomials:
        """The inputs multiplied in each term: x₁, x₂, x₁², … is (0,), (1,), (0, 0), …"""
        return _list_monomials(self.input_count, self.numeric_features, self.degree)

    def format_input_names(self, features: Sequence[str] = ()) -> list[str]:
        features = features or format_feature_symbols(self.feature_count)
        operands = [features[j] for j in self.numeric_features]
        return [*features, *(term.template.format(*operands) for term in self.derived.values())]

    def format_names(self, features: Sequence[str] = (), separator: str = "·") -> list[str]:
        """x₁, x₂, x₁², x₁·x₂, …, or the same with the names in `features`."""
        inputs = self.format_input_names(features)
        return [
            separator.join(
                inputs[j] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
                for j, power in Counter(monomial).items()
            )
            for monomial in self.monomials
        ]

    def compute_inputs(self, X: Matrix) -> Matrix:
        """(m, n) to (input_count, m). A term is not finite outside its domain."""
        if not self.derived:
            return X.T
        columns = X.T[list(self.numeric_features[:2])]
        with np.errstate(all="ignore"):
            values = [
                getattr(np, term.function)(*columns[list(term.operands)]) ** term.power
                for term in self.derived.values()
            ]
        return np.vstack([X.T, *values])

    def validate_operands(self) -> None:
        for key in self.derived_keys:
            if (count := max(DERIVED_TERMS[key].operands) + 1) > len(self.numeric_features):
                raise ValueError(
                    f"The term {key} needs {count} numeric feature{'s' * (count > 1)}."
                )

    def validate_domain(self, X: Matrix, features: Sequence[str] = ()) -> None:
        is_finite = np.isfinite(self.compute_inputs(X)[self.feature_count :])
        if not is_finite.all():
            index, row = np.argwhere(~is_finite)[0].tolist()
            operand = self.numeric_features[list(self.derived.values())[index].operands[0]]
            index += self.feature_count
            raise DomainError(index, row, self.format_input_names(features)[index], X[row, operand])

    @np.errstate(over="ignore", invalid="ignore")  # callers reject terms that overflow
    def expand_inputs(self, inputs: Matrix) -> Matrix:
        """Every monomial, then a row of ones: (input_count, m) to (d + 1, m)."""
        terms = np.empty((len(self.monomials) + 1, inputs.shape[1]))
        terms[-1] = 1
        # Examples may come as rows, and transposing them in cached parts is several times faster.
        is_transposed = inputs.strides[0] < inputs.strides[1]
        size = 1 + (CHUNK_SIZE // 2 // len(inputs) if is_transposed else inputs.shape[1])
        for i in range(0, inputs.shape[1], size):
            terms[: len(inputs), i : i + size] = inputs[:, i : i + size]
        if self.degree > 1:
            rows = {monomial: j for j, monomial in enumerate(self.monomials)}
            for j, monomial in enumerate(self.monomials[len(inputs) :], start=len(inputs)):
                np.multiply(terms[rows[monomial[:-1]]], terms[monomial[-1]], out=terms[j])
        return terms
