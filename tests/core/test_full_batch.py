"""The rearranged arithmetic of a full-batch run, beside the plain objective's."""

from itertools import islice, repeat

import numpy as np
import pytest
from scipy.special import log_softmax

import core
from core.optimizers import OPTIMIZERS, Optimizer, gradient_descent


def make_data(row_count, class_count, term_count):
    rng = np.random.default_rng(row_count + class_count)
    X = rng.standard_normal((row_count, term_count))
    scores = X @ rng.standard_normal((term_count, class_count))
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1), rng.lognormal(size=row_count)


def compute_expected_costs(X, y, history, lam, weights):
    costs = []
    for W in history:
        Z = X @ W[:, :-1].T + W[:, -1]
        Z = np.column_stack([np.zeros(len(Z)), Z]) if len(W) == 1 else Z
        losses = -log_softmax(Z, axis=1)[np.arange(len(y)), y]
        costs.append((losses @ weights + lam / 2 * (W[:, :-1] ** 2).sum()) / weights.sum())
    return costs


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("class_count", [2, 3, 6])
@pytest.mark.parametrize(
    ("row_count", "term_count", "steps"), [(512, 2, 128), (700, 3, 100), (40_001, 4, 5)]
)
def test_weights_and_costs_match_the_plain_rule(
    row_count, term_count, steps, class_count, is_weighted
):
    X, y, weights = make_data(row_count, class_count, term_count)
    run = core.descend(X, y, 0.5, steps, 2, sample_weight=weights if is_weighted else None)
    updates = gradient_descent(repeat(run.problem.objective), run.history[0], 0.5)
    np.testing.assert_allclose(run.history[1:], list(islice(updates, steps)), 0, 1e-13)
    expected = compute_expected_costs(
        X, y, run.history, 2, weights if is_weighted else np.ones(row_count)
    )
    assert len(run.known_costs) == steps
    np.testing.assert_allclose(run.costs, expected, 1e-13)


@pytest.mark.parametrize("class_count", [2, 4])
@pytest.mark.parametrize("learning_rate", [1e2, 1e3, 1e4, 1e8])
def test_scores_whose_exponential_overflows_give_exact_steps_and_costs(class_count, learning_rate):
    X, y, _ = make_data(300, class_count, 2)
    run = core.descend(X, y, learning_rate, 20)
    gradients = np.array([run.problem.objective.gradient(W) for W in run.history[:-1]])
    np.testing.assert_allclose(-np.diff(run.history, axis=0) / learning_rate, gradients, 0, 1e-12)
    expected = compute_expected_costs(X, y, run.history, 0, np.ones(300))
    np.testing.assert_allclose(run.costs, expected, 1e-12)


def test_a_vanishing_cost_keeps_its_relative_precision():
    run = core.descend([[-1.0], [1.0]], [0, 1], steps=25, learning_rate=1, optimizer="newton")
    expected = np.log1p(np.exp(-run.history[:, 0, 0]))
    assert expected[-1] < 1e-10
    np.testing.assert_allclose(run.costs, expected, 1e-11)


def test_costs_are_those_of_the_weights_when_gradients_are_taken_elsewhere(monkeypatch):
    def look_ahead(objectives, W, alpha):
        for J in objectives:
            W = W - alpha * J.gradient(W - alpha * J.gradient(W))
            yield W

    monkeypatch.setitem(OPTIMIZERS, "look_ahead", Optimizer("Look ahead", look_ahead))
    X, y, _ = make_data(200, 3, 2)
    run = core.descend(X, y, 0.5, 10, optimizer="look_ahead")
    np.testing.assert_allclose(
        run.costs, compute_expected_costs(X, y, run.history, 0, np.ones(200))
    )
