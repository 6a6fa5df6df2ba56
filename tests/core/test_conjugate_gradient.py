"""Fits with many weights on few rows, which take truncated Newton steps."""

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.problem import prepare_problem
from core.solvers.conjugate_gradient import ConjugateGradientSolver, suits_conjugate_gradients


def compute_remaining_decrease(model):
    """Return half the squared Newton decrement, by a pseudoinverse of the exact Hessian."""
    J, W = model.problem.objective, model.problem.optimum.training_W
    g = J.gradient(W).ravel()
    return g @ np.linalg.pinv(J.hessian(W), 1e-14, hermitian=True) @ g / 2


@pytest.mark.parametrize(("m", "K"), [(40, 2), (200, 2), (40, 4), (200, 4)])
def test_a_wide_fit_agrees_with_scikit_learn(m, K):
    X, y = oracles.random_problem(0, m, 60, K, signal=3)
    model, expected = core.fit(X, y, 0.5), oracles.sklearn_fit(X, y, 0.5)
    assert suits_conjugate_gradients(model.problem.objective)
    assert model.cost == pytest.approx(oracles.sklearn_cost(X, y, 0.5), abs=1e-11)
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=1e-5)


@settings(max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    m=st.integers(8, 240),
    K=st.sampled_from([2, 3, 6]),
    lam=st.sampled_from([1e-2, 1, 300, 1e7, 1e50]),
    offset=st.sampled_from([0, 20]),
    has_rare_classes=st.booleans(),
    weight_spread=st.sampled_from([0, 4]),
)
def test_no_flat_direction_is_missed(seed, m, K, lam, offset, has_rare_classes, weight_spread):
    X, y = oracles.random_problem(seed, m, 48, K, signal=3)
    y[K:] *= not has_rare_classes
    weights = np.random.default_rng(seed).lognormal(0, weight_spread, m)
    model = core.fit(X + offset, y, lam, sample_weight=weights)
    J, W = model.problem.objective, model.problem.optimum.training_W
    assert model.status == "converged"
    assert model.cost == pytest.approx(J.cost(W), abs=1e-11)
    assert compute_remaining_decrease(model) < 1e-10
    if lam == 1e50:  # the biases alone then give each class its share
        shares = np.bincount(y, weights) / weights.sum()
        assert model.cost == pytest.approx(-shares @ np.log(shares), abs=1e-10)


def test_a_solve_that_takes_too_long_is_replaced_by_an_exact_step():
    J = prepare_problem(*oracles.random_problem(0, 100, 60, 4), 0.1).objective
    solver, point = ConjugateGradientSolver(J), J.evaluate(np.zeros(J.shape))
    assert solver.compute_step(J, point, 1).is_truncated
    solver.max_iterations = 0
    step = solver.compute_step(J, point, 1)
    assert step.is_exact
    np.testing.assert_allclose(
        J.hessian(point.W) @ step.direction.ravel(), -point.gradient.ravel(), atol=1e-9
    )
