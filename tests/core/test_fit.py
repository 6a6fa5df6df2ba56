import itertools

import numpy as np
import oracles
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

import core
from core import datasets


@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(1, 4), st.floats(1e-3, 100))
def test_penalized_cost_matches_scikit_learn(seed, K, n, lam):
    X, y = oracles.random_problem(seed, n=n, K=K)
    fit, expected = core.fit(X, y, lam=lam), oracles.sklearn_fit(X, y, lam)
    assert fit.status == "converged"
    assert fit.cost == pytest.approx(oracles.sklearn_cost(X, y, lam), abs=1e-9)
    assert fit.cost == pytest.approx(oracles.cost(X, y, fit.weights, fit.bias, lam), abs=1e-12)
    np.testing.assert_allclose(fit.predict_proba(X), expected.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize(("seed", "K"), list(itertools.product(range(5), (2, 3, 4))))
def test_unpenalized_fit_matches_statsmodels(seed, K):
    X, y = oracles.random_problem(seed, m=300, K=K)
    expected = sm.MNLogit(y, sm.add_constant(X, prepend=False)).fit(disp=0, tol=1e-12)
    fit = core.fit(X, y)
    assert fit.cost == pytest.approx(-expected.llf / len(y), abs=1e-9)
    against_class_0 = fit.W if K == 2 else fit.W[1:] - fit.W[0]
    np.testing.assert_allclose(against_class_0, expected.params.T, atol=1e-6)


@pytest.mark.parametrize(("K", "degree", "lam"), [(2, 1, 0), (2, 4, 1), (4, 1, 0), (5, 3, 0.1)])
def test_large_fits_match_scikit_learn(K, degree, lam):
    data = datasets.generate_sample("moons", m=60_000, noise=0.9, classes=K)
    expected = oracles.sklearn_cost(oracles.expand(data.X, degree), data.y, lam)
    fit = core.fit(data.X, data.y, lam=lam, degree=degree)
    assert (fit.status, fit.cost) == ("converged", pytest.approx(expected, abs=1e-9))


def test_standardized_weights_are_reported_in_the_datas_units():
    X, y = oracles.random_problem(1, K=3)
    scaler = StandardScaler().fit(X)
    expected = oracles.sklearn_fit(scaler.transform(X), y, 3)
    fit = core.fit(X, y, lam=3, standardize=True)
    np.testing.assert_allclose(fit.weights, expected.coef_ / scaler.scale_, atol=1e-7)
    np.testing.assert_allclose(core.softmax(X @ fit.weights.T + fit.bias), fit.predict_proba(X))


@pytest.mark.parametrize("shape", datasets.SHAPES)
def test_separable_status_agrees_with_a_linear_program(shape):
    cases = itertools.product((2, 3, 5), (1, 2, 4), (15, 80))
    for seed, (K, degree, m) in enumerate(cases):
        data = datasets.generate_sample(shape, m, 0.35, K, seed=seed)
        terms = oracles.expand(StandardScaler().fit_transform(data.X), degree)
        expected = "separable" if oracles.is_separable(terms, data.y) else "converged"
        assert core.fit(data.X, data.y, degree=degree).status == expected, (K, degree, m)


@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(5, 25))
def test_separation_with_ties_agrees_with_a_linear_program(seed, K, m):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 3, (m, 2)).astype(float), np.arange(m) % K
    assert core.fit(X, y).status == ("separable" if oracles.is_separable(X, y) else "converged")


def test_wholly_separable_data_gets_finite_weights_at_the_infimum():
    data = datasets.make_hours()
    fit = core.fit(data.X, data.y)
    assert fit.status == "separable"
    assert oracles.cost(data.X, data.y, fit.weights, fit.bias, 0) < 1e-9


def test_one_separable_class_leaves_the_others_at_their_own_optimum():
    X, y = load_iris(return_X_y=True)
    fit = core.fit(X[:, 2:], y)
    assert fit.status == "separable"
    infimum = oracles.sklearn_cost(X[50:, 2:], y[50:] - 1, 0) * 100 / 150
    assert oracles.cost(X[:, 2:], y, fit.weights, fit.bias, 0) == pytest.approx(infimum, abs=1e-9)


def test_one_mislabeled_example_among_many_ends_separation():
    data = datasets.generate_sample("separable", m=50_000)
    assert core.fit(data.X, data.y).status == "separable"
    data.X[1] = data.X[data.y != data.y[1]].mean(axis=0)
    assert core.fit(data.X, data.y).status == "converged"


def test_bias_is_not_penalized():
    fit = core.fit([1, 2, 3, 4], [1, 1, 1, 0], lam=1e12)
    np.testing.assert_allclose(fit.predict_proba([0, 9])[:, 1], 0.75, atol=1e-9)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize(
    "change",
    [
        lambda X: np.column_stack([X, np.full(len(X), 7.1)]),
        lambda X: np.column_stack([X, X[:, 0]]),
        lambda X: np.column_stack([X, X[:, 0] - 3 * X[:, 1]]),
        lambda X: X + 1e9,
        lambda X: X * [1e9, 1e-9],
    ],
    ids=["constant", "duplicate", "combination", "offset", "scale"],
)
@pytest.mark.parametrize("standardize", [False, True])
def test_a_singular_hessian_does_not_change_the_cost(K, change, standardize):
    X, y = oracles.random_problem(2, n=2, K=K)
    X = np.round(X * 64) / 64  # exact even after adding 1e9
    fit = core.fit(change(X), y, standardize=standardize)
    assert fit.status == "converged"
    assert fit.cost == pytest.approx(oracles.sklearn_cost(X, y, 0), abs=1e-9)
    expected = oracles.sklearn_fit(X, y, 0).predict_proba(X)
    np.testing.assert_allclose(fit.predict_proba(change(X)), expected, atol=1e-5)


@pytest.mark.parametrize("far", [1e4, 1e9])
def test_a_correctly_classified_outlier_changes_no_weight(far):
    X, y = oracles.random_problem(3, n=2, signal=2)
    plain = core.fit(X, y)
    fit = core.fit(np.vstack([X, far * plain.weights]), np.append(y, 1))
    assert fit.status == "converged"
    np.testing.assert_allclose(fit.weights, plain.weights, rtol=1e-5)


def test_only_constant_features_give_the_class_frequencies():
    fit = core.fit([5, 5, 5, 5], ["a", "b", "b", "b"])
    np.testing.assert_allclose(fit.predict_proba([5]), [[0.25, 0.75]])


def test_softmax_weights_sum_to_zero_across_classes():
    fit = core.fit(*oracles.random_problem(4, K=4), lam=1)
    np.testing.assert_allclose(fit.W.sum(axis=0), 0, atol=1e-10)


def test_pandas_objects_and_string_labels_work():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "label": ["yes", "no", "yes", "no"]})
    fit = core.fit(frame[["x"]], frame["label"])
    assert fit.classes.tolist() == ["no", "yes"]
    assert fit.predict([0, 9]).tolist() == ["yes", "no"]
    assert (fit.weights.shape, type(fit.bias)) == ((1,), float)


@pytest.mark.parametrize(
    ("X", "y", "settings", "cause"),
    [
        ([], [], {}, "empty"),
        ([1, np.nan], [0, 1], {}, "row 1"),
        (["a", "b"], [0, 1], {}, "real numbers"),
        ([[1, 2], [3]], [0, 1], {}, "one length"),
        ([1, 2], [0, 1, 1], {}, "2 labels"),
        ([1, 2], [1, 1], {}, "one class"),
        ([1, 2, 3], [0, 1, np.nan], {}, "missing"),
        ([1, 2, 3], ["a", "b", np.nan], {}, "missing"),
        ([1, 2, 3], ["a", "b", None], {}, "missing"),
        (range(30), range(30), {}, "20 classes"),
        ([1, 2], [0, 1], {"lam": -1}, "lam"),
        ([1, 2], [0, 1], {"degree": 11}, "degree"),
        ([1, 1e100], [0, 1], {"degree": 5}, "too large"),
        (np.ones((2, 30)), [0, 1], {"degree": 9}, "weights"),
    ],
)
def test_bad_input_names_its_cause(X, y, settings, cause):
    with pytest.raises(ValueError, match=cause):
        core.fit(X, y, **settings)
