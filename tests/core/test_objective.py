import numpy as np
import oracles
import pytest

from core.problem import prepare_problem
from core.terms import TermSet


@pytest.mark.parametrize("K", [2, 3, 5])
@pytest.mark.parametrize("lam", [0, 2.5])
@pytest.mark.parametrize("m", [40, 20_000])
def test_cost_gradient_and_hessian_match_the_oracles(K, lam, m):
    X, y = oracles.random_problem(K, m=m, n=2, K=K)
    J = prepare_problem(X, y, lam).objective
    W = np.random.default_rng(0).normal(size=J.shape)
    assert J.cost(W) == pytest.approx(oracles.cost(X, y, W[:, :-1], W[:, -1], lam), abs=1e-12)
    np.testing.assert_allclose(J.cost(np.stack([W, 2 * W])), [J.cost(W), J.cost(2 * W)])
    np.testing.assert_allclose(
        J.gradient(W).ravel(), oracles.finite_differences(J.cost, W), atol=1e-7
    )
    numeric = oracles.finite_differences(lambda V: J.gradient(V).ravel(), W)
    np.testing.assert_allclose(J.hessian(W), numeric, atol=1e-7)


@pytest.mark.parametrize(("n", "degree"), [(1, 5), (2, 6), (3, 3)])
def test_polynomial_terms_are_in_scikit_learns_order(n, degree):
    X = np.random.default_rng(0).normal(size=(9, n))
    np.testing.assert_allclose(
        TermSet(X.shape[1], degree).expand_inputs(X.T)[:-1].T, oracles.expand(X, degree)
    )


def test_standardizing_twice_keeps_degree_six_well_conditioned():
    X = np.random.default_rng(0).uniform(30, 100, (100, 2))
    terms = prepare_problem(X, np.arange(100) % 2, degree=6, standardize=True).X
    np.testing.assert_allclose(terms[:-1].std(axis=1), 1)
    np.testing.assert_allclose(terms[:-1].mean(axis=1), 0, atol=1e-12)
    assert np.linalg.cond(terms) < 1e4


def test_equal_batches_average_to_the_full_gradient():
    J = prepare_problem(*oracles.random_problem(0, m=60, K=3), lam=4).objective
    W = np.random.default_rng(0).normal(size=J.shape)
    parts = [J.select_examples(rows).gradient(W) for rows in np.arange(60).reshape(6, 10)]
    np.testing.assert_allclose(np.mean(parts, axis=0), J.gradient(W))
