"""Skewed, offset and badly scaled data, against exact arithmetic."""

import exact_oracles
import numpy as np
import oracles
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import core
from core.inference import compute_coefficients
from core.problem import prepare_problem
from core.regularization import compute_regularization_path
from core.solvers.whitening import PENALIZED_PIVOT, is_well_conditioned

YEARS = np.repeat(np.arange(2015, 2025), 6)
YEAR_LABELS = (np.tile(range(6), 10) < np.repeat([1, 4, 5, 3, 1, 3, 5, 4, 1, 4], 6)).astype(int)


def compute_cost_of_reported_weights(model, X, y, degree, lam):
    """By the documented recipe, with scikit-learn's terms."""
    scaling, X = model.scaling, np.reshape(X, (len(y), -1))
    terms = oracles.expand((X - scaling["feature_means"]) / scaling["feature_scales"], degree)
    terms = (terms - scaling["term_means"]) / scaling["term_scales"]
    return oracles.cost(terms, np.array(y), model.weights, model.bias, lam)


def assert_is_exact(X, y, lam=0, degree=1, standardize=False):
    model = core.fit(X, y, lam, degree, standardize)
    actual_cost = compute_cost_of_reported_weights(model, X, y, degree, lam)
    assert model.cost == pytest.approx(actual_cost, abs=1e-7)
    if lam == 0 and exact_oracles.is_separable(X, y, degree):
        assert model.status == "separable"
    else:
        expected = exact_oracles.compute_optimal_cost(X, y, lam, degree)
        assert (model.status, model.cost) == ("converged", pytest.approx(expected, abs=1e-7))


def test_the_reported_cost_is_that_of_the_returned_weights():
    X = [[96000, 67], [160000, 45], [34000, 40], [167000, 78], [31000, 45], [138000, 66]]
    y = [1, 1, 0, 1, 1, 1]
    model = core.fit(X, y, lam=1, degree=3)
    actual_cost = compute_cost_of_reported_weights(model, X, y, 3, 1)
    assert (model.status, model.cost) == ("converged", pytest.approx(actual_cost, abs=1e-10))
    assert model.cost < 1e-8


def test_a_skewed_column_is_not_mistaken_for_separable():
    x = [155, 196, 297, 1966, 3182, 3747, 52326, 113650]
    assert_is_exact(x, [0, 1, 0, 0, 0, 1, 1, 0], degree=3)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("outlier", [999_999_999, -1e18, 1e30])
@pytest.mark.parametrize(
    ("degree", "lam", "standardize"), [(1, 0, True), (1, 1, False), (2, 0, False)]
)
def test_an_outlier_on_either_side_gives_the_optimum(label, outlier, degree, lam, standardize):
    assert_is_exact(
        [*range(1, 9), outlier], [0, 0, 0, 1, 0, 1, 1, 1, label], lam, degree, standardize
    )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e12, 1), (0, 1e-20), (-1e9, 1e6)])
def test_years_at_degree_5_reach_the_optimum_at_any_offset_and_scale(offset, scale, standardize):
    x = YEARS * scale + offset
    model = core.fit(x, YEAR_LABELS, degree=5, standardize=standardize)
    assert (model.status, round(model.cost, 6)) == ("converged", 0.598416)
    assert compute_cost_of_reported_weights(model, x, YEAR_LABELS, 5, 0) == pytest.approx(
        model.cost
    )
    assert core.log_loss(YEAR_LABELS, model.predict_proba(x)[:, 1]).mean() == pytest.approx(
        model.cost
    )


def test_a_penalty_on_raw_powers_of_years_reaches_the_optimum():
    expected = exact_oracles.compute_optimal_cost(YEARS, YEAR_LABELS, 1, 5)
    model = core.fit(YEARS, YEAR_LABELS, lam=1, degree=5)
    assert (model.status, model.cost) == ("converged", pytest.approx(expected, abs=1e-7))


DISTORTIONS = {
    "lognormal": lambda x, rng: np.exp(10 + 1.5 * x).round(),
    "offset": lambda x, rng: (8 * x).round() + 10.0 ** rng.integers(2, 7),
    "scale": lambda x, rng: x * 10.0 ** rng.integers(-15, 15),
    "outlier": lambda x, rng: np.append(x[:-1], 10.0 ** rng.integers(3, 12)),
}


@pytest.mark.parametrize("distortion", DISTORTIONS)
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(1, 5), st.sampled_from([10, 25]), st.booleans())
def test_status_and_cost_match_exact_arithmetic(distortion, seed, degree, row_count, standardize):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=row_count)
    y = np.append([0, 1], (x + rng.logistic(size=row_count) > 0)[2:])
    assert_is_exact(DISTORTIONS[distortion](x, rng), y, 0, degree, standardize)


def test_lognormal_incomes_converge_at_degree_5():
    rng = np.random.default_rng(0)
    incomes = rng.lognormal(10, 1.5, 2_000)
    y = (np.log(incomes) - 10 + rng.logistic(size=2_000) > 0).astype(int)
    models = [core.fit(incomes, y, degree=degree) for degree in (3, 4, 5)]
    assert [model.status for model in models] == ["converged"] * 3
    assert models[0].cost > models[1].cost > models[2].cost


def test_an_optimum_that_floats_cannot_hold_is_not_called_converged():
    """Both classes at 1e9 need a finite score there, out of terms near 1e36."""
    x, y = [*range(1, 11), 1e9, 1e9], [0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1]
    model, expected = core.fit(x, y, degree=4), exact_oracles.compute_optimal_cost(x, y, 0, 4)
    assert model.status == ("converged" if abs(model.cost - expected) < 1e-6 else "step_limit")
    assert model.cost <= np.log(2)


@pytest.mark.parametrize(
    ("x", "y", "degree"),
    [
        ([-1, 0, 1, 99_998.8, 99_999.6, 99_999.7, 1e5, 100_001], [0, 0, 0, 0, 1, 0, 1, 1], 2),
        ([*range(12), 1e28], [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1], 6),
        ([*np.linspace(-1, 2, 30), 999, 999, 999], [0] * 14 + [1] * 18 + [0], 3),
        (
            [1993, 1996, 1998, 1998, 1999, 2000, 2001, 2003, 2004, 2006, 2007, 20200],
            [0, 2, 1, 1, 1, 0, 0, 0, 2, 2, 0, 0],
            2,
        ),
    ],
    ids=["distant_clusters", "term_above_1e150", "tie_at_outlier", "one_class_separable"],
)
def test_near_ties_match_exact_arithmetic(x, y, degree):
    assert_is_exact(x, y, degree=degree, standardize=True)


def test_iris_sepals_are_separable_at_degree_5():
    X, y = load_iris(return_X_y=True)
    assert core.fit(X[:, :2], y, degree=5, standardize=True).status == "separable"


def test_separable_data_with_an_outlier_gets_a_cost_near_zero():
    x1 = [1991, 1994, 1996, 1997, 1998, 2001, 2001, 2002, 2004, 2005, 2007, 20200]
    x2 = [2001, 2004, 1996, 2002, 1998, 2002, 1992, 2003, 1999, 2002, 2008, 2006]
    model = core.fit(np.transpose([x1, x2]), [1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0], degree=2)
    assert (model.status, model.cost) == ("separable", pytest.approx(0, abs=1e-8))


def test_two_of_three_classes_at_a_missing_value_code_reach_the_optimum():
    assert_is_exact(
        [*range(12), 999_999_999, 999_999_999], [0, 0, 1, 0, 2, 1, 0, 1, 2, 1, 2, 2, 0, 1]
    )


@pytest.mark.parametrize("seed", range(8))
def test_rounding_errors_do_not_give_a_cost_below_the_optimum(seed):
    rng = np.random.default_rng(seed)
    x, y = [*rng.normal(size=12), *[999_999_999] * 3], [*rng.permutation(12) % 2, 0, 1, 1]
    expected = exact_oracles.compute_optimal_cost(x, y, 0, 3)
    assert core.fit(x, y, degree=3).cost > expected - 1e-4


@pytest.mark.parametrize("label", [0, 1])
def test_a_path_with_an_outlier_matches_separate_fits(label):
    x, y = [*range(1, 9), 999_999_999], [0, 0, 0, 1, 0, 1, 1, 1, label]
    path = compute_regularization_path(prepare_problem(x, y, 0, 2), np.geomspace(1e-3, 1e3, 8))
    assert {optimum.status for optimum in path.optima} == {"converged"}
    expected = [core.fit(x, y, lam, 2).cost for lam in path.lams]
    np.testing.assert_allclose(path.costs, expected, atol=1e-8)


def test_standard_errors_are_withheld_only_if_an_outlier_constrains_the_weights():
    x, y = [*range(1, 9)], [0, 0, 0, 1, 0, 1, 1, 1]
    constrained, free = (compute_coefficients(prepare_problem([*x, 1e20], [*y, k])) for k in (0, 1))
    assert (constrained.errors, "outlier" in constrained.reason) == (None, True)
    np.testing.assert_allclose(
        free.errors, compute_coefficients(prepare_problem(x, y)).errors, 1e-5
    )


def test_standard_errors_scale_with_the_feature():
    actual, expected = (
        compute_coefficients(prepare_problem((YEARS - 2020) * scale, YEAR_LABELS, 0, 6)).errors
        for scale in (1e-30, 1)
    )
    np.testing.assert_allclose(actual, expected * 1e30 ** np.array([1, 2, 3, 4, 5, 6, 0]), 1e-5)


@pytest.mark.parametrize("copy_count", [1, 8])
def test_a_nearly_saturated_example_does_not_end_a_penalized_fit_early(copy_count):
    x = [0] * 13 + [496, 544, 583, 725, 1049, 1880, 2779, 4499, 9229, 18837, 27629, 90943]
    y = [0] * 3 + [1] * 10 + [0, 1, 0, 1] + [0] * 8
    model = core.fit(x * copy_count, y * copy_count, 1e-3 * copy_count, 5)
    expected = exact_oracles.compute_optimal_cost(x, y, 1e-3, 5)
    assert model.cost == pytest.approx(expected, abs=1e-6)


@given(
    st.floats(-9, 2), st.floats(-2, 2), st.sampled_from([0, 1, 300]), st.sampled_from([0, 1e-3, 1])
)
def test_conditioning_follows_the_pivots_of_a_qr_factorization(log_lam, log_scale, offset, spread):
    noise = np.random.default_rng(0).standard_normal((40, 3))
    X, lam = offset + 10**log_scale * (noise[:, :1] + spread * noise), 10**log_lam
    terms = np.column_stack([X, np.ones(40)])
    stacked = np.vstack([terms, np.sqrt(lam) * np.eye(3, 4)]) / np.sqrt(40)
    pivots = np.abs(np.linalg.qr(stacked, mode="r").diagonal())
    margin = (pivots / np.sqrt((terms**2).mean(axis=0)).clip(min=1)).min() / PENALIZED_PIVOT
    assume(abs(margin - 1) > 1e-2)
    assert is_well_conditioned(prepare_problem(X, np.arange(40) % 2, lam).objective) == (margin > 1)
