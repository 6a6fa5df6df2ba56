"""Oracles in rational and 400-digit arithmetic, for data on which floating point fails."""

import itertools
import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np


def expand_exactly(X, degree, number_type):
    """Each row's monomials, then a 1."""
    X = np.reshape(X, (len(X), -1)).astype(float).tolist()
    monomials = [
        monomial
        for size in [*range(1, degree + 1), 0]
        for monomial in itertools.combinations_with_replacement(range(len(X[0])), size)
    ]
    one = number_type(1)
    return np.array(
        [[math.prod((number_type(x[j]) for j in t), start=one) for t in monomials] for x in X]
    )


def is_separable(X, y, degree):
    """By the simplex method. No direction separates iff Aᵀq = 0 for some q ≥ 1 (Stiemke)."""
    unit = np.eye(max(y) + 1, dtype=int).astype(object)
    A = np.array(
        [
            np.kron((unit[label] - unit[k])[1:], x)
            for x, label in zip(expand_exactly(X, degree, Fraction), y, strict=True)
            for k in range(len(unit))
            if k != label
        ]
    )
    tableau = np.column_stack([A.T, -A.sum(axis=0)])
    tableau[tableau[:, -1] < 0] *= -1
    is_artificial = np.ones(len(tableau), dtype=bool)
    while is_artificial.any() and (gains := tableau[is_artificial].sum(axis=0))[:-1].max() > 0:
        column = gains[:-1].argmax()
        rows = np.flatnonzero(tableau[:, column] > 0)
        row = min(rows, key=lambda i: (tableau[i, -1] / tableau[i, column], not is_artificial[i]))
        pivot_row = tableau[row] / tableau[row, column]
        tableau = tableau - np.outer(tableau[:, column], pivot_row)
        tableau[row], is_artificial[row] = pivot_row, False
    return bool(tableau[is_artificial, -1].any())


def solve_linear_system(A, b):
    rows = np.column_stack([A, b])
    for i in range(len(rows)):
        pivot_row = rows[i] / rows[i, i]
        rows = rows - np.outer(rows[:, i], pivot_row)
        rows[i] = pivot_row
    return rows[:, -1]


def compute_optimal_cost(X, y, lam, degree):
    """By damped Newton on the raw monomials, until the step changes no score."""
    with localcontext(prec=400):
        A, K, m = expand_exactly(X, degree, Decimal), max(y) + 1, len(y)
        R, D = (1 if K == 2 else K), A.shape[1]
        ridge = np.tile([Decimal(lam)] * (D - 1) + [Decimal(0)], R)
        Y = np.eye(K, dtype=int).astype(object)[y]

        def evaluate(w):
            Z = A @ w.reshape(R, D).T
            Z = np.column_stack([0 * Z, Z]) if R == 1 else Z
            Z = Z - Z.max(axis=1, keepdims=True)
            with localcontext(prec=90):
                E = np.exp(np.maximum(Z, Decimal(-2000)))
                log_sums = sum(total.ln() for total in E.sum(axis=1))
            cost = (log_sums - (Z * Y).sum() + ridge @ (w * w) / 2) / m
            return cost, (E / E.sum(axis=1, keepdims=True))[:, -R:]

        w = np.full(R * D, Decimal(0))
        cost, P = evaluate(w)
        for _ in range(2_000):
            gradient = ((P - Y[:, -R:]).T @ A).ravel() + ridge * w
            H = np.diag(ridge) + np.block(
                [[(A.T * (P[:, j] * ((j == k) - P[:, k]))) @ A for k in range(R)] for j in range(R)]
            )
            H = H + np.diag(H.diagonal() * Decimal("1e-330") + Decimal("1e-900"))
            direction = -solve_linear_system(H, gradient)
            changes = np.abs(A @ direction.reshape(R, D).T)
            if changes.max() < 1e-6 or -gradient @ direction < Decimal("1e-200"):
                return float(cost)
            while (candidate := evaluate(w + direction))[0] > cost + Decimal("1e-85"):
                direction = direction / 2
            w, (cost, P) = w + direction, candidate
    raise AssertionError("The oracle did not converge in 2,000 iterations.")
