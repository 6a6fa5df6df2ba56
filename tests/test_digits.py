import numpy as np
import oracles
import pytest
from sklearn.datasets import load_digits

from core.handwriting import rasterize_digit
from core.problem import prepare_problem
from core.squared_objective import SquaredError
from logit_lab.analysis import digits
from logit_lab.datasets.catalog import load_bundled_dataset


def make_arc(x, y, width, height, start, end):
    angles = np.radians(np.linspace(start, end, 24))
    return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)])


# Model-written strokes, each digit in a common hand.
STROKES = {
    0: [make_arc(0, 5, 3, 5, 90, 450)],
    1: [[(0, 10), (0, 0)]],
    2: [[*make_arc(0, 7.5, 2.5, 2.5, 160, -30), (-2.8, 0), (3.2, 0)]],
    3: [[*make_arc(0, 7.6, 2.5, 2.4, 150, -90), *make_arc(0, 2.6, 3, 2.6, 90, -150)]],
    4: [[(-0.5, 10), (-3, 3.5), (3.5, 3.5)], [(1.5, 7), (1, 0)]],
    5: [[(2.8, 10), (-2, 10), (-2.3, 5.5), *make_arc(-0.3, 3, 3, 3, 120, -140)]],
    6: [[*make_arc(2, 3.5, 4.7, 6.5, 100, 180), *make_arc(0, 2.5, 2.8, 2.5, 180, 520)]],
    7: [[(-3, 10), (3, 10), (-1, 0)], [(-1.5, 5), (3, 5)]],
    8: [make_arc(0, 7.6, 2.3, 2.4, 0, 360), make_arc(0, 2.6, 2.6, 2.6, 0, 360)],
    9: [[*make_arc(0, 7.4, 2.7, 2.6, 0, 360), *make_arc(-0.3, 3, 3, 3, 0, -140)]],
}


def test_the_bundled_digits_are_scikit_learns():
    X, y = load_digits(return_X_y=True)
    assert np.array_equal(load_bundled_dataset("digits").X, X)
    assert np.array_equal(load_bundled_dataset("digits").y, y)


def test_the_examples_are_the_digits_in_order():
    assert digits.fit_digits(0.01).predict(digits.load_digits().examples).tolist() == list(
        range(10)
    )


def test_the_optimum_matches_scikit_learn_and_reads_95_percent():
    fit, data = digits.fit_digits(1.0), digits.load_digits()
    expected = oracles.sklearn_cost(data.problem.X[:-1].T, data.problem.y, 1)
    assert fit.cost == pytest.approx(expected, abs=1e-9)
    assert np.mean(fit.predict(data.test_images) == data.test_labels) >= 0.95
    assert digits.train_digits(1.0)[1][-1] >= 0.95


@pytest.mark.parametrize("digit", STROKES)
def test_handwriting_is_read_whatever_its_size_place_and_slant(digit):
    rng, predictions = np.random.default_rng(digit), []
    for _ in range(20):
        shape = np.array([[rng.uniform(0.8, 1.2), 0], [rng.uniform(-0.05, 0.2), 1]])
        shape, offset = shape * rng.uniform(0.01, 9), rng.normal(size=2)
        image = rasterize_digit([np.array(stroke) @ shape + offset for stroke in STROKES[digit]])
        predictions += digits.fit_digits(1.0).predict([image.ravel() / 16]).tolist()
    assert predictions.count(digit) >= 16, predictions


def test_a_dot_is_a_drawing_too():
    assert 0 < rasterize_digit([np.array([[0.3, 0.3]])]).sum() < 100


def test_the_squared_error_gradient_matches_finite_differences():
    J = prepare_problem(*oracles.random_problem(0)).objective
    squared, W = SquaredError(J.X, J.Y), np.array([[0.3, -1, 2, 0.5]])
    expected = oracles.finite_differences(squared.cost, W)
    np.testing.assert_allclose(squared.gradient(W)[0], expected, atol=1e-8)
