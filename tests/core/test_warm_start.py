"""Fits that are large enough to begin in single precision, and the last step of any fit."""

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

import core
from core.datasets import generate_sample
from core.fused import evaluate_scores
from core.objective import Objective
from core.solvers import warm_start
from core.solvers.lasso import minimize_quadratic
from core.solvers.lbfgs import CorrectedInverse
from core.solvers.line_search import NewtonStep, search_line
from core.solvers.newton import SolverOptions, minimize, take_last_step
from core.solvers.quasi_newton import compute_class_blocks


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    K=st.sampled_from([2, 3, 5]),
    shape=st.sampled_from(["moons", "spiral", "outliers"]),
    lam=st.sampled_from([1e-6, 1e-2, 10]),
    l1_ratio=st.sampled_from([0, 1]),
    weight_spread=st.sampled_from([0, 4]),
)
def test_single_precision_leaves_no_trace_in_the_optimum(
    seed, K, shape, lam, l1_ratio, weight_spread
):
    data = generate_sample(shape, 2_500, 0.6, K, seed=seed)
    weights = np.random.default_rng(seed).lognormal(0, weight_spread, 2_500)
    arguments = data.X, data.y, lam, 3, True
    actual = core.fit(*arguments, l1_ratio=l1_ratio, sample_weight=weights)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(warm_start, "MIN_SINGLE_PRECISION_SIZE", np.inf)
        expected = core.fit(*arguments, l1_ratio=l1_ratio, sample_weight=weights)
    assert (actual.status, actual.W.dtype) == ("converged", float)
    assert actual.cost == pytest.approx(expected.cost, abs=1e-9)
    assert actual.cost == pytest.approx(actual.problem.objective.cost(actual.W), abs=1e-11)


@pytest.mark.parametrize(("K", "n"), [(2, 3), (2, 40), (4, 30)])
def test_a_large_fit_matches_scikit_learn(K, n):
    X, y = oracles.random_problem(1, m=12_000, n=n, K=K)
    fit = core.fit(X, y, lam=1)
    assert fit.cost == pytest.approx(oracles.sklearn_cost(X, y, 1), abs=1e-11)
    assert fit.cost == pytest.approx(oracles.cost(X, y, fit.weights, fit.bias, 1), abs=1e-12)


def make_objective(x, y):
    return Objective(np.array([x, np.ones(len(x))]), np.array([y], dtype=float))


def test_a_last_step_that_raises_the_cost_is_left_out():
    J = make_objective([-1, 1], [0, 1])
    point = J.evaluate(np.array([[25.0, 0]]))
    solution = take_last_step(J, point, NewtonStep(np.array([[0, 100.0]]), 1e-14, True))
    assert (solution.W.tolist(), solution.cost) == ([[25, 0]], point.cost)


def test_the_line_search_stops_where_a_saturated_example_turns_the_cost():
    J = make_objective([1] * 9 + [1_000], [1] * 9 + [0])
    start, direction = J.evaluate(np.array([[-0.2, 0]])), np.array([[1.0, 0]])
    step = NewtonStep(direction, -float(np.vdot(start.gradient, direction)), True)
    point, _ = search_line(J, start, step)
    assert point.cost < start.cost
    assert -0.03 < point.W[0, 0] < 0  # halving would stop at −0.075


def test_a_weight_enters_although_rounding_has_left_the_hessian_indefinite():
    # The weights of one term in three classes. Shifting all of them has a curvature of −1e-8.
    H, thresholds = np.eye(3) - (1 + 1e-8) / 3, np.full(3, 2.3e-6)
    g, w = np.array([8.3e-6, -6e-6, -2.3e-6]), np.array([0, 0, 0.3])
    x, is_done = minimize_quadratic(H, g, w, thresholds)
    slopes = g + H @ (x - w)
    assert is_done
    assert np.abs(slopes).max() == pytest.approx(2.3e-6, rel=1e-2)


@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize("K", [2, 4])
def test_zero_weights_are_evaluated_like_any_others(K, l1_ratio):
    X, y = oracles.random_problem(2, m=50, n=3, K=K)
    J = core.fit(X, y, 1, l1_ratio=l1_ratio, sample_weight=np.arange(1, 51)).problem.objective
    point = J.evaluate(W := np.zeros(J.shape))
    assert point.cost == pytest.approx(J.cost(W), abs=1e-15)
    np.testing.assert_allclose(point.gradient, J.gradient(W), atol=1e-15)
    np.testing.assert_allclose(J.hessian(W, point.probabilities), J.hessian(W), atol=1e-15)


@pytest.mark.parametrize("offset", [-800, -12, 0, 8, 800])
def test_a_shift_of_all_scores_changes_neither_loss_nor_probabilities(offset):
    rng = np.random.default_rng(0)
    Z, y = rng.normal(size=(3, 40)), rng.integers(3, size=40)
    loss, P = evaluate_scores(Z + offset, core.one_hot(y, 3), None)
    assert loss == pytest.approx(-log_softmax(Z, axis=0)[y, np.arange(40)].sum(), rel=1e-12)
    np.testing.assert_allclose(P, np.exp(log_softmax(Z, axis=0)), 1e-12)


def test_class_blocks_are_the_scaled_blocks_on_the_hessians_diagonal():
    X, y = oracles.random_problem(3, m=200, n=2, K=4)
    fit = core.fit(X, y, 1e-9, sample_weight=np.arange(1, 201))
    J = fit.problem.objective
    expected = np.einsum("kikj->kij", J.hessian(fit.W).reshape(4, 3, 4, 3)) * 4 / 3
    np.testing.assert_allclose(
        compute_class_blocks(J, J.evaluate(fit.W)), expected + 1e-3 * expected.mean(axis=0), 1e-8
    )


@pytest.mark.parametrize(("m", "K", "degree"), [(204, 10, 6), (800, 10, 5), (400, 5, 4)])
def test_many_weights_on_few_rows_match_scikit_learn(m, K, degree):
    data = generate_sample("spiral", m, 0.6, K, seed=m)
    X = core.fit(data.X, data.y, 1, degree, True).problem.X[:-1].T
    assert core.fit(X, data.y, 0.2).cost == pytest.approx(
        oracles.sklearn_cost(X, data.y, 0.2), abs=1e-10
    )


@pytest.mark.parametrize("scale", [1, 30, 300, 1e4])
def test_separable_data_is_separable_however_far_the_start_has_overshot(scale):
    objective = make_objective([-2, -1, 1, 2], [0, 0, 1, 1])
    assert minimize(objective, np.array([[scale, 0.0]]), SolverOptions()).status == "separable"


def test_a_warm_start_does_not_hide_separation():
    data = generate_sample("circles", 677, 0.28921111781084563, 5, seed=12861)
    fit = core.fit(data.X, data.y, degree=4, standardize=True)
    assert (fit.status, 0 < fit.cost < 1e-9) == ("separable", True)


def test_the_compact_form_equals_the_bfgs_recursion():
    rng = np.random.default_rng(0)
    A, B = (each @ each.T + np.eye(6) for each in rng.normal(size=(2, 6, 6)))
    inverse, steps = CorrectedInverse(6, B), rng.normal(size=(4, 6))
    for s in steps:
        inverse.add_pair(s, A @ s)
    expected = inverse.scale * np.linalg.inv(B)
    for s, y in zip(steps, steps @ A, strict=True):
        V = np.eye(6) - np.outer(y, s) / (s @ y)
        expected = V.T @ expected @ V + np.outer(s, s) / (s @ y)
    np.testing.assert_allclose([inverse.apply(v) for v in np.eye(6)], expected, atol=1e-12)
