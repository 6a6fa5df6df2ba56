"""The L1 and elastic net penalties, and derived terms."""

import numpy as np
import oracles
import pytest
from sklearn.linear_model import LogisticRegression

import core
from core.datasets import generate_sample
from core.derived_terms import DERIVED_TERMS
from core.problem import prepare_problem
from core.regularization import compute_regularization_path, cross_validate


def compute_violation(X, y, model, lam, l1_ratio):
    """Return the largest violation of the optimality conditions, relative to each column's size."""
    w = np.atleast_2d(model.weights)
    residuals = (model.predict_proba(X) - np.eye(y.max() + 1)[y])[:, -len(w) :]
    slopes, threshold = (
        (residuals.T @ X + (1 - l1_ratio) * lam * w) / len(y),
        l1_ratio * lam / len(y),
    )
    violations = np.where(
        w == 0, (np.abs(slopes) - threshold).clip(min=0), np.abs(slopes + threshold * np.sign(w))
    )
    return max((violations / np.abs(X).max(axis=0)).max(), np.abs(residuals.mean(axis=0)).max())


@pytest.mark.parametrize("seed", range(60))
def test_the_optimality_conditions_hold(seed):
    rng = np.random.default_rng(seed)
    m, n, K = rng.choice([12, 60, 400, 6_000]), rng.choice([1, 4, 30]), rng.choice([2, 2, 3, 4])
    X, y = oracles.random_problem(seed, m, n, K, rng.choice([1, 10]))
    X = (X + rng.choice([0, 0.9]) * X[:, :1]) * 10 ** rng.uniform(-2, 3, n) + rng.choice([0, 2_000])
    X = np.column_stack([X, X[:, :1]]) if seed % 5 == 0 else X
    lam, l1_ratio = 10 ** rng.uniform(-2, 1.5), rng.choice([1, 1, 0.4])
    model = core.fit(X, y, lam, l1_ratio=l1_ratio)
    assert model.status == "converged"
    assert compute_violation(X, y, model, lam, l1_ratio) < 1e-6


@pytest.mark.parametrize(("K", "l1_ratio"), [(2, 1), (2, 0.5), (3, 1), (4, 0.6)])
def test_the_zeros_are_those_of_scikit_learn(K, l1_ratio):
    X, y = oracles.random_problem(K, 150, 12, K, 2)
    expected = (
        LogisticRegression(
            alpha=9, l1_ratio=l1_ratio, solver="saga", tol=1e-11, max_iter=50_000, random_state=0
        )
        .fit(X, y)
        .coef_
    )
    actual = np.atleast_2d(core.fit(X, y, 9, l1_ratio=l1_ratio).weights)
    assert 0 < np.count_nonzero(actual) < actual.size
    np.testing.assert_array_equal(actual == 0, expected == 0)
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@pytest.mark.parametrize("outlier", [1e6, 1e12, 1e30])
def test_an_outlier_on_the_right_side_does_not_hide_the_optimum(outlier):
    X, y = np.array([1, 2, 3, 4, 5, 6, 7, 8.0]), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    model = core.fit(np.append(X, outlier), np.append(y, 1), 1, l1_ratio=1)
    assert model.status == "converged"
    np.testing.assert_allclose(model.weights, core.fit(X, y, 1, l1_ratio=1).weights, rtol=1e-5)


@pytest.mark.parametrize("K", [2, 3])
def test_the_path_equals_separate_fits(K):
    data, lams = generate_sample("moons", 60, 0.7, K), np.append(0, np.geomspace(1e-5, 100, 30))
    problem = prepare_problem(data.X, data.y, 0, 6, True, l1_ratio=1)
    path = compute_regularization_path(problem, lams)
    assert {each.status for each in path.optima[1:]} == {"converged"}
    np.testing.assert_allclose(
        path.costs[1::7], [problem.replace_lam(lam).optimum.cost for lam in lams[1::7]], atol=1e-9
    )
    assert not path.training_W[-1, :, :-1].any()
    losses = cross_validate(problem, np.array([0.5, 1e3]))
    assert losses[0] < losses[1] == pytest.approx(np.log(K), abs=0.01)


@pytest.mark.parametrize("optimizer", ["batch", "momentum"])
@pytest.mark.parametrize("K", [2, 3])
def test_descent_reaches_the_same_zeros(optimizer, K):
    X, y = oracles.random_problem(5, 100, 8, K)
    options = {"lam": 7, "standardize": True, "l1_ratio": 0.9}
    actual, expected = (
        core.descend(X, y, steps=600, optimizer=optimizer, **options).at(600),
        core.fit(X, y, **options),
    )
    assert (actual.status, (expected.weights == 0).any()) == ("converged", True)
    np.testing.assert_array_equal(actual.weights == 0, expected.weights == 0)


@pytest.mark.parametrize("optimizer", ["adam", "newton"])
def test_an_optimizer_without_a_proximal_step_says_why(optimizer):
    with pytest.raises(ValueError, match="cannot be used with an L1 penalty: it"):
        core.descend([1, 2, 3, 4], [0, 1, 0, 1], lam=1, l1_ratio=1, optimizer=optimizer)


@pytest.mark.parametrize("standardize", [False, True])
def test_derived_terms_equal_columns_made_by_hand(standardize):
    X, y = oracles.random_problem(0, n=2)
    a, b = (X := np.exp(X / 3)).T
    columns = np.column_stack(
        [
            a,
            b,
            a**2,
            b**2,
            a * b,
            np.sin(a),
            np.sin(b),
            np.log(a),
            np.log(b),
            np.sqrt(a**2 + b**2),
            a**2 + b**2,
        ]
    )
    actual, expected = (
        core.fit(X, y, 1, 1, standardize, terms=list(DERIVED_TERMS)),
        core.fit(columns, y, 1, 1, standardize),
    )
    np.testing.assert_allclose(actual.weights, expected.weights, atol=1e-7)
    np.testing.assert_allclose(actual.predict_proba(X), expected.predict_proba(columns))
    assert core.fit(X, y, 1, 2, terms=["x1sq", "sin2"]).terms == [
        "x₁",
        "x₂",
        "sin x₂",
        "x₁²",
        "x₁·x₂",
        "x₂²",
    ]


def test_a_value_outside_a_domain_names_its_row():
    with pytest.raises(ValueError, match="log x is not defined in row 2, where it gets 0"):
        core.fit([1, 2, 0, 4], [0, 1, 0, 1], terms=["log1"])
    with pytest.raises(ValueError, match="row 1, where it gets -3"):
        core.fit([1, 2, 3, 4], [0, 1, 0, 1], 1, terms=["log1"]).predict([1, -3])
