"""Outside truth for the tests: other libraries, and the textbook's formulas written literally."""

import numpy as np
from scipy.optimize import linprog
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures


def random_problem(seed, m=120, n=3, K=2, signal=1.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, n)) * random.uniform(0.5, 2, n) + random.normal(size=n)
    scores = signal * (X - X.mean(axis=0)) @ random.normal(size=(n, K)) / np.sqrt(n)
    y = (scores + random.gumbel(size=(m, K))).argmax(axis=1)
    y[:K] = np.arange(K)
    return X, y


def expand(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)


def cost(X, y, weights, bias, lam):
    z = X @ np.atleast_2d(weights).T + bias
    if z.shape[1] == 1:
        z = np.column_stack([np.zeros(len(z)), z])
    losses = logsumexp(z, axis=1) - z[np.arange(len(y)), y]
    return losses.mean() + lam / (2 * len(y)) * np.sum(np.square(weights))


def sklearn_fit(X, y, lam):
    return LogisticRegression(alpha=lam, solver="newton-cholesky", tol=1e-12, max_iter=500).fit(
        X, y
    )


def sklearn_cost(X, y, lam):
    model = sklearn_fit(X, y, lam)
    return cost(X, y, model.coef_, model.intercept_, lam)


def is_separable(X, y):
    """By linear program: is there a direction that raises some margin and lowers none?"""
    X = np.column_stack([X, np.ones(len(X))])
    X = np.linalg.svd(X, full_matrices=False)[0][:, : np.linalg.matrix_rank(X)] * np.sqrt(len(X))
    unit = np.eye(y.max() + 1)
    A = np.array(
        [np.kron(unit[own] - unit[k], x) for x, own in zip(X, y, strict=True)
         for k in range(len(unit)) if k != own]
    )  # fmt: skip
    best = linprog(-A.sum(axis=0), A_ub=-A, b_ub=np.zeros(len(A)), bounds=(-1, 1))
    assert best.success
    return -best.fun > 1e-4


def finite_differences(function, W, h=1e-6):
    steps = h * np.eye(W.size).reshape(-1, *W.shape)
    return np.array([(function(W + step) - function(W - step)) / (2 * h) for step in steps])
