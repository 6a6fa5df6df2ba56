import numpy as np
import oracles
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn import metrics as sklearn_metrics
from sklearn.calibration import calibration_curve
from sklearn.preprocessing import StandardScaler

import core
from core import datasets, metrics
from core.inference import compute_coefficients
from core.objective import Objective
from core.problem import prepare_problem
from core.regularization import append_optimal_bias, compute_regularization_path, cross_validate
from core.scores import compute_log_odds
from core.splits import assign_folds, make_stratified_mask
from core.step_details import compute_step_details

tied_scores = st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), min_size=1, max_size=30)


@given(tied_scores, st.integers(-4, 4))
def test_threshold_metrics_match_scikit_learn_with_ties_and_empty_classes(examples, cut):
    y, z = map(np.array, zip(*examples, strict=True))
    actual = metrics.compute_confusion_counts(y, z, np.array([cut]))
    for name in ("precision", "recall", "f1"):
        expected = getattr(sklearn_metrics, f"{name}_score")(y, z >= cut, zero_division=np.nan)
        np.testing.assert_allclose(getattr(actual, name), expected)
    assert actual.accuracy == pytest.approx(sklearn_metrics.accuracy_score(y, z >= cut))


@given(tied_scores)
def test_curves_match_scikit_learn(examples):
    y, z = map(np.array, zip(*examples, strict=True))
    actual = metrics.compute_confusion_counts(y, z)
    if len(set(y)) == 1:
        assert np.isnan(actual.auc)
        return
    fpr, tpr, _ = sklearn_metrics.roc_curve(y, z, drop_intermediate=False)
    np.testing.assert_allclose([actual.false_positive_rate, actual.recall], [fpr, tpr])
    np.testing.assert_allclose(
        actual.precision[1:], sklearn_metrics.precision_recall_curve(y, z)[0][-2::-1]
    )
    assert actual.auc == pytest.approx(sklearn_metrics.roc_auc_score(y, z))
    p = core.sigmoid(z)
    np.testing.assert_allclose(
        metrics.compute_calibration(y, p)[1::-1], calibration_curve(y, p, n_bins=10)
    )


def test_confusion_keeps_a_row_for_an_empty_class():
    y, predicted = np.array([0, 0, 2, 3]), np.array([0, 2, 2, 0])
    expected = sklearn_metrics.confusion_matrix(y, predicted, labels=range(4))
    assert np.array_equal(metrics.compute_confusion_matrix(y, predicted, 4), expected)


def test_one_against_the_rest_is_the_logit_of_the_probability():
    Z = np.random.default_rng(0).normal(size=(4, 6))
    np.testing.assert_allclose(compute_log_odds(Z, 2), core.logit(core.softmax(Z, axis=0)[2]))


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("standardize", [False, True])
def test_standard_errors_and_intervals_match_statsmodels(K, standardize):
    X, y = oracles.random_problem(7, m=300, K=K)
    X = X * [100, 1, 0.01] + 30
    expected = sm.MNLogit(y, sm.add_constant(X, prepend=False)).fit(disp=0)
    actual = compute_coefficients(prepare_problem(X, y, standardize=standardize))
    np.testing.assert_allclose(actual.values, expected.params.T, rtol=1e-6)
    np.testing.assert_allclose(actual.errors, expected.bse.T, rtol=1e-5)
    np.testing.assert_allclose(np.stack(actual.interval, axis=-1), expected.conf_int(), rtol=1e-4)


@pytest.mark.parametrize(
    ("X", "y", "lam", "reason"),
    [
        ([1, 2, 3, 4], [0, 1, 0, 1], 1, "penalty"),
        ([1, 2, 3, 4], [0, 0, 1, 1], 0, "separable"),
        ([[1, 2], [2, 4], [3, 6], [4, 8]], [0, 1, 0, 1], 0, "combinations"),
    ],
)
def test_invalid_standard_errors_are_withheld_with_the_reason(X, y, lam, reason):
    actual = compute_coefficients(prepare_problem(X, y, lam))
    assert (actual.errors, actual.interval) == (None, None)
    assert reason in actual.reason


@pytest.mark.parametrize(("K", "degree", "m"), [(2, 5, 60), (3, 2, 90), (3, 1, 30_000)])
def test_every_point_of_a_path_is_the_optimum(K, degree, m):
    data = datasets.generate_sample("moons", m, 0.8, K)
    lams = np.append(0, np.geomspace(1e-3, 1e3, 25))
    path = compute_regularization_path(prepare_problem(data.X, data.y, degree=degree), lams)
    terms = oracles.expand(data.X, degree)
    for lam, W, cost in list(zip(lams, path.W, path.costs, strict=True))[1::4]:
        assert cost == pytest.approx(oracles.sklearn_cost(terms, data.y, lam), abs=1e-9)
        assert cost == pytest.approx(oracles.cost(terms, data.y, W[:, :-1], W[:, -1], lam))


def test_cross_validation_matches_a_reference_loop():
    X, y = oracles.random_problem(8, m=90, K=3)
    fold, losses = assign_folds(y, 5), np.zeros(len(y))
    for held in (fold == f for f in range(5)):
        scaler = StandardScaler().fit(X[~held])
        fit = oracles.sklearn_fit(scaler.transform(X[~held]), y[~held], 4)
        losses[held] = -fit.predict_log_proba(scaler.transform(X[held]))[range(held.sum()), y[held]]
    actual = cross_validate(prepare_problem(X, y, standardize=True), np.array([0.5, 4]))
    assert actual[1] == pytest.approx(losses.mean())


@given(st.lists(st.integers(1, 40), min_size=2, max_size=6), st.floats(0, 0.9))
def test_splits_are_stratified_and_leave_every_class_in_training(sizes, share):
    y = np.repeat(np.arange(len(sizes)), sizes)
    held = np.bincount(y, make_stratified_mask(y, share, 1))
    assert np.all(np.abs(held - share * np.array(sizes)) <= 1)
    assert np.all(held < sizes)
    assert all(set(y[assign_folds(y, 5) != f]) == set(y) for f in range(5))


def test_the_best_bias_is_the_lowest_point_along_the_bias():
    J = prepare_problem(*oracles.random_problem(9, n=2)).objective
    for W in append_optimal_bias(J, np.array([[0.0, 0.0], [3.0, -1.0], [40.0, 90.0]])):
        best = minimize_scalar(lambda b, W=W: J.cost(np.array([[*W[0, :2], b]])))
        assert J.cost(W) == pytest.approx(best.fun)


@pytest.mark.parametrize("optimizer", ["batch", "minibatch"])
def test_a_steps_parts_add_up_to_its_update(optimizer):
    run = core.descend(*oracles.random_problem(1, K=3), 0.3, 20, lam=2, optimizer=optimizer)
    step = compute_step_details(run, 11)
    shares = (step.P - step.Y)[:, None] * step.X
    np.testing.assert_allclose(
        step.W - 0.3 * (shares.mean(axis=2) + step.penalty_gradient), step.next_W
    )


def test_rounding_errors_do_not_build_up_along_a_softmax_path(monkeypatch):
    """Extrapolating from fit to fit magnifies any drift in the sum of the rows."""
    data, calls = datasets.generate_sample("xor", 2_000, classes=3), []
    evaluate = Objective.evaluate
    monkeypatch.setattr(Objective, "evaluate", lambda J, W: calls.append(1) or evaluate(J, W))
    path = compute_regularization_path(
        prepare_problem(data.X, data.y, 0, 3, True), np.geomspace(1e-3, 1e4, 100)
    )
    assert np.abs(path.W.sum(axis=1)).max() < 1e-12
    assert 100 <= len(calls) < 250
