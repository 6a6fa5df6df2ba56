"""`explore_data` and `compare_model`, from Python."""

import numpy as np
import pandas as pd
import pytest
from driver import Driver
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import core
import logit_lab
import logit_lab.protocol.operations as ops
from core.datasets import generate_sample
from logit_lab.protocol.messages import Request

SAMPLE = generate_sample("moons", 60)
X, y = SAMPLE.X, SAMPLE.y


def attach_driver(widget):
    driver = Driver()
    driver.session = widget._session
    driver.response = driver.session.handle_message(Request())
    return driver


def train_by_hand(mistake_step=None):
    w, b = np.array([0.5, -1.0]), 0.2
    history = [(w, b)]
    for step in range(1, 31):
        error = expit(X @ w + b) - y
        w, b = w - 0.3 * (X.T @ error + 2 * w) / 60, b - 0.3 * error.mean() * (step != mistake_step)
        history.append((w, b))
    return history


def test_python_sets_settings_and_reads_the_model_and_the_drawing():
    table = pd.DataFrame(X, columns=["u", "v"])
    first, second = (
        logit_lab.explore_data(table, pd.Series(["no", "yes"])[y], lam=2, standardize=False),
        logit_lab.explore_data(),
    )
    first.update_settings(learning_rate=0.3, step=7)
    np.testing.assert_allclose(first.model.weights, core.descend(X, y, 0.3, 7, 2).at(7).weights)
    assert (first.settings["lr"], second.settings["lr"], first.class_names) == (
        0.3,
        None,
        ("no", "yes"),
    )
    first.update_settings(page="data")
    attach_driver(first).change(tool="add").send(ops.Gesture("draw", [(0.5, 0.25)], True, False))
    assert first.data[0][-1].tolist() == [0.5, 0.25]
    assert first.model.cost == pytest.approx(core.fit(*first.data, 2).cost)


@pytest.mark.parametrize(
    "settings", [{"lam": -1}, {"color": 1}, {"page": "x"}, {"m": 10**6, "steps": 10**5}]
)
def test_a_bad_setting_is_an_error_and_changes_nothing(settings):
    widget = logit_lab.explore_data()
    expected = widget.settings
    with pytest.raises(ValueError, match=r"lam|color|page|limit"):
        widget.update_settings(**settings)
    assert widget.settings == expected


def test_the_first_step_at_which_the_runs_part_is_marked():
    assert logit_lab.compare_model(X, y, train_by_hand(), lam=2).first_difference is None
    assert logit_lab.compare_model(X, y, train_by_hand(), lr=0.3).first_difference == 1
    widget = logit_lab.compare_model(X, y, train_by_hand(mistake_step=12), lam=2)
    assert "The runs part at step 12. Your b is" in attach_driver(widget).text
    thetas = np.array([[*w, b] for w, b in train_by_hand()], dtype=np.float32)
    assert (
        logit_lab.compare_model(X, y, thetas, bias_position="last", lam=2).first_difference is None
    )


def test_a_softmax_run_from_random_weights_is_right():
    sample, W = (
        generate_sample("blobs", 45, classes=3),
        np.random.default_rng(0).normal(size=(3, 2)),
    )
    history = [(W, np.zeros(3))]
    for _ in range(9):
        W, b = history[-1]
        error = softmax(sample.X @ W.T + b, axis=1) - np.eye(3)[sample.y]
        history.append((W - 0.1 * error.T @ sample.X / 45, b - 0.1 * error.mean(axis=0)))
    assert logit_lab.compare_model(sample.X, sample.y, history).first_difference is None


def test_weights_a_pipeline_and_a_function_are_drawn_with_their_loss():
    table = pd.DataFrame(X, columns=["u", "v"])
    pipeline = make_pipeline(PolynomialFeatures(3), LogisticRegression()).fit(table, y)
    for given, model, p in (
        (table, pipeline, pipeline.predict_proba(table)),
        (X, lambda rows: expit(rows[:, 0]), expit(X[:, 0])),
        (X, ([1, 0], 0), expit(X[:, 0])),
        (X, [0, 1, 0], expit(X[:, 0])),
    ):
        assert (
            f"{log_loss(y, p):.4f}" in attach_driver(logit_lab.compare_model(given, y, model)).text
        )


@pytest.mark.parametrize("model", [[1, 2, 3, 4], lambda rows: rows[:, 0], []])
def test_a_model_of_the_wrong_form_is_an_error(model):
    with pytest.raises(ValueError, match=r"shape|empty"):
        logit_lab.compare_model(X, y, model)


@pytest.mark.parametrize(
    "settings", [{"page": "evaluate", "test": 0}, {"optimizer": "newton", "step": 20}]
)
def test_the_model_matches_columns_by_name_as_cores_does(settings):
    table = pd.DataFrame(X, columns=["u", "v"]).assign(
        town=np.resize(["Leeds", "York", "Hull"], 60)
    )
    actual = logit_lab.explore_data(table, y, lam=1, standardize=False, **settings).model
    expected = core.fit(table, y, 1)
    assert actual.terms == expected.terms
    np.testing.assert_allclose(
        actual.predict_proba(table[["town", "v", "u"]]), expected.predict_proba(table), atol=1e-7
    )


def test_the_model_has_the_columns_of_the_data_on_screen():
    widget = logit_lab.explore_data(pd.DataFrame(X, columns=["u", "v"]), y, page="evaluate")
    widget.update_settings(data="penguins")
    model, (examples, _) = widget.model, widget.data
    reordered = pd.DataFrame(examples, columns=model.terms).iloc[:, ::-1]
    assert "bill length (mm)" in model.terms
    assert (model.predict(reordered) == model.predict(examples)).all()


def test_one_set_of_weights_is_not_a_run_that_differs():
    assert logit_lab.compare_model(X, y, train_by_hand()[-1]).first_difference is None
