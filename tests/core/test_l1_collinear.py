"""L1 fits on nearly equal columns, where a reused or rounded Hessian can hide a decrease."""

import numpy as np
import pytest
from scipy.special import softmax

import core


def draw_problem(seed):
    """Return X, y, λ and the examples' weights."""
    rng = np.random.default_rng(seed)
    m, K = int(400 * 10 ** rng.uniform()), int(rng.choice([2, 3, 3, 3, 4, 5]))
    n = int(2 * 12 ** rng.uniform())
    X = rng.standard_t(rng.choice([1.5, 3, 30]), (m, n))
    X = X @ (np.eye(n) + rng.normal(size=(n, n)) * rng.choice([0, 1, 10]) * rng.choice([0.1, 1]))
    if rng.random() < 0.3:
        X[:, -1] = X[:, 0] + rng.normal(size=m) * 10 ** rng.uniform(-8, -1)
    Z = X / X.std(axis=0) @ rng.normal(size=(n, K)) * 10 ** rng.uniform(-1, 0.5)
    y = (Z + rng.gumbel(size=(m, K))).argmax(axis=1)
    y[:K] = range(K)
    lam, is_weighted = 10 ** rng.uniform(-4, 1.5), rng.random() < 0.3
    return X, y, lam, rng.lognormal(0, rng.choice([0.5, 4]), m) if is_weighted else None


@pytest.mark.parametrize("seed", [398, 1462, 2843, 2860, 4657, 4898, 5107, 5325, 5630, *range(12)])
def test_a_converged_fit_meets_the_optimality_conditions(seed):
    X, y, lam, weights = draw_problem(seed)
    fit = core.fit(X, y, lam, l1_ratio=1, sample_weight=weights)
    W = np.atleast_2d(fit.weights)
    Z = X @ W.T + fit.bias
    Z = np.column_stack([np.zeros(len(Z)), Z]) if len(W) == 1 else Z
    errors = (softmax(Z, axis=1) - np.eye(Z.shape[1])[y])[:, -len(W) :]
    weights = np.ones(len(y)) if weights is None else weights
    slopes = errors.T * weights @ X
    violations = np.where(W == 0, np.abs(slopes) - lam, np.abs(slopes + lam * np.sign(W)))
    assert fit.status == "converged"
    assert (violations / (weights @ np.abs(X))).max() < 3e-7
    # What is left at the zero weights is not the error of the last step, and must be less.
    assert np.abs(slopes[W == 0]).max(initial=0) < 1.05 * lam + 2 * violations[W != 0].max()
