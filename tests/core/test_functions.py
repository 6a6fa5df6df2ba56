import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import finite_differences
from scipy import special
from sklearn import metrics

import core
from core.scores import cross_entropy, encode_targets

scores = st.lists(st.floats(-800, 800), min_size=2, max_size=8)


@given(scores)
def test_sigmoid_and_softmax_agree_with_scipy(z):
    np.testing.assert_allclose(core.sigmoid(z), special.expit(z), rtol=1e-13, atol=1e-300)
    np.testing.assert_allclose(core.softmax(z), special.softmax(z), rtol=1e-13, atol=1e-300)


@given(st.floats(-15, 15))
def test_logit_inverts_the_sigmoid(z):
    assert core.logit(core.sigmoid(z)) == pytest.approx(z, abs=1e-8)


@pytest.mark.parametrize(
    ("function", "derivative", "at"),
    [(core.sigmoid, core.sigmoid_derivative, z) for z in (-6.0, 0.0, 1.3)]
    + [(core.logit, core.logit_derivative, p) for p in (0.05, 0.5, 0.8)],
)
def test_derivatives_match_finite_differences(function, derivative, at):
    assert derivative(at) == pytest.approx(finite_differences(function, np.array([at])).item())


def test_softmax_jacobian_matches_finite_differences():
    z = np.array([2.0, 1.0, 0.1, -3.0])
    expected = finite_differences(core.softmax, z)
    np.testing.assert_allclose(core.softmax_jacobian(core.softmax(z)), expected, atol=1e-9)


def test_losses_are_exact_for_huge_scores():
    Z = np.tile([[1000.0], [0.0], [-5.0]], 3)
    assert cross_entropy(Z, encode_targets(np.arange(3), 3)).tolist() == [0, 1000, 1005]
    assert cross_entropy(Z[:1, :2], encode_targets(np.arange(2), 1)).tolist() == [1000, 0]


def test_logit_rejects_values_outside_the_unit_interval():
    with pytest.raises(ValueError, match="between 0 and 1"):
        core.logit(1.2)


def test_squared_error_and_zero_one_loss_match_scikit_learn():
    y, p = [0, 1, 1, 0, 1], np.array([0.2, 0.5, 0.3, 0.9, 0.8])
    assert core.squared_error(y, p).mean() == pytest.approx(metrics.brier_score_loss(y, p))
    assert core.zero_one_loss(y, p).mean() == metrics.zero_one_loss(y, [0, 1, 0, 1, 1])
