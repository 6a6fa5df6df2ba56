"""Every number that the lectures quote."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import bernoulli

import core
from core import datasets
from core.descent import train
from core.least_squares import fit_least_squares
from core.penalty import Penalty

HOURS = datasets.make_hours()


def round_values(values, digits=3):
    return np.round(values, digits).tolist()


def test_a_least_squares_line_leaves_the_unit_interval_and_follows_an_outlier():
    line = fit_least_squares(HOURS.X[:, 0], HOURS.y)
    assert round_values([line.slope, line.intercept], 4) == [0.1905, -0.3571]
    assert round_values(line.evaluate([1, 8])) == [-0.167, 1.167]
    assert line.solve_for_x(0.5) == pytest.approx(4.5)
    dragged = fit_least_squares(np.append(HOURS.X, 30), np.append(HOURS.y, 1))
    assert round(dragged.solve_for_x(0.5), 2) == 5.55


def test_odds_and_log_odds():
    assert round_values([core.odds(0.8), core.logit(0.8)]) == [4, 1.386]


def test_the_sigmoid_and_its_even_derivative():
    assert round_values(core.sigmoid([0, 2, 0.8, -1.2])) == [0.5, 0.881, 0.690, 0.231]
    assert core.sigmoid_derivative(0) == 0.25
    assert core.sigmoid_derivative(-3) == core.sigmoid_derivative(3) < 0.25


def test_the_boundary_is_where_the_score_is_zero():
    model = core.descend([[0, 0], [5, 5]], [0, 1], steps=0, start=[1, 2, -4]).at(0)
    assert model.compute_scores([[4, 0], [0, 2]]).tolist() == [[0, 0]]
    assert model.predict([[4.8, 0], [2.8, 0], [4, 0]]).tolist() == [1, 0, 1]


def test_log_likelihood_is_minus_m_times_the_mean_loss():
    model = core.descend(HOURS.X, HOURS.y, 0.1, 20).at(20)
    p = model.predict_proba(HOURS.X)[:, 1]
    assert bernoulli.logpmf(HOURS.y, p).sum() == pytest.approx(-8 * model.cost)


def test_cross_entropy_of_one_example():
    losses = core.log_loss([1, 1, 0, 0], [0.9, 0.2, 0.1, 0.8])
    assert round_values(losses) == [0.105, 1.609, 0.105, 1.609]


def test_the_first_step_on_the_hours_data():
    run = core.descend(HOURS.X, HOURS.y, learning_rate=0.1, steps=1)
    assert run.problem.objective.gradient(run.at(0).W).tolist() == [[-1, 0]]
    assert round_values(run.costs, 4) == [0.6931, 0.6245]


def test_the_penalty_has_a_factor_of_one_half():
    assert round_values(Penalty(0.1, 1).cost(np.array([[0.5645, -0.2785, 9]])), 4) == 0.0198


def test_softmax_of_three_scores():
    z = np.array([2, 1, 0.1])
    p = core.softmax(z)
    assert (round_values(p), p.argmax()) == ([0.659, 0.242, 0.099], 0)
    assert round_values(p * 11.21251) == [7.389, 2.718, 1.105]
    np.testing.assert_allclose(core.softmax(z - z[0]), p)
    np.testing.assert_allclose(core.softmax_jacobian(p).sum(axis=1), 0, atol=1e-15)


def test_two_row_softmax_retraces_the_sigmoid_at_twice_lambda_and_half_alpha():
    data = datasets.generate_sample("blobs")
    one = core.descend(data.X, data.y, learning_rate=0.4, steps=50, lam=3)
    two = train(replace(one.problem, Y=core.one_hot(data.y, 2), lam=6), 0.2, 50)
    np.testing.assert_allclose(two.history[:, 1] - two.history[:, 0], one.history[:, 0], atol=1e-12)
    np.testing.assert_allclose(two.costs, one.costs)


def test_one_hot():
    assert core.one_hot(3, 10).tolist() == [0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
