"""Input that NumPy would convert silently gives the right result, or a ValueError."""

import tracemalloc
from pathlib import Path

import numpy as np
import oracles
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import core

X, Y = oracles.random_problem(0, n=2)
TABLE = pd.DataFrame(X, columns=["a", "b"])
DAYS = np.arange("2024-01-01", "2024-01-07", dtype="M8[D]")
LABELS = [0, 1, 0, 1, 1, 0]


def test_columns_are_matched_by_name():
    model = core.fit(TABLE, Y)
    np.testing.assert_array_equal(model.predict_proba(TABLE[["b", "a"]]), model.predict_proba(X))
    with pytest.raises(ValueError, match=r"\['a', 'b'\], but X has \['a', 'c'\]"):
        model.predict(TABLE.set_axis(["a", "c"], axis=1))


def test_differently_ordered_indexes_are_rejected():
    with pytest.raises(ValueError, match="differently ordered indexes"):
        core.fit(TABLE, pd.Series(Y).sample(frac=1, random_state=0))
    assert core.fit(TABLE.set_axis(2 * TABLE.index), pd.Series(Y)).cost == core.fit(X, Y).cost


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (range(12), np.linspace(0.3, 4, 12), "y is continuous: it has 12"),
        (range(12), np.arange(12) * 1_000, "y is continuous"),
        (np.ma.masked_equal([1, 2, 999, 4, 5, 6], 999), LABELS, "X has a masked value in row 2"),
        (range(6), np.ma.masked_equal([0, 1, 9, 0, 1, 0], 9), "y has a masked value in row 2"),
        (np.append(DAYS[:5], np.datetime64("NaT", "D")), LABELS, "NaT, in row 5"),
        (pd.Series([*DAYS[:5], pd.NaT]), LABELS, "NaT, in row 5"),
        ([[day, 1.5] for day in DAYS], LABELS, "dates"),
    ],
    ids=range(7),
)
def test_values_that_are_not_data_are_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        core.fit(X, y)


def test_dates_are_converted_to_the_training_unit():
    model = core.fit(DAYS, [0, 0, 1, 0, 1, 1])
    np.testing.assert_allclose(
        model.predict_proba(DAYS.astype("M8[ns]")), model.predict_proba(DAYS)
    )
    with pytest.raises(ValueError, match="fitted on numbers"):
        core.fit(range(6), LABELS).predict(DAYS)


@pytest.mark.parametrize("standardize", [False, True])
def test_collinear_terms_are_named(standardize):
    table = pd.DataFrame({"inches": X[:, 0] + 60, "age": X[:, 1], "cm": 2.54 * (X[:, 0] + 60)})
    model = core.fit(table, Y, standardize=standardize)
    assert model.collinear_terms == ["inches", "cm"]
    assert "inches, cm are not unique" in repr(model)
    assert core.fit(table, Y, lam=1).collinear_terms == core.fit(TABLE, Y).collinear_terms == []
    assert core.fit(TABLE.assign(c=7), Y).collinear_terms == ["c", "bias"]


def test_newton_converges_at_its_default_rate_on_wine():
    X, y = load_wine(return_X_y=True)
    run = core.descend(X[:, [0, 6]], y, degree=3, standardize=True, optimizer="newton")
    assert run.status == "converged"
    assert (np.diff(run.costs) < 1e-9).all()


def test_one_long_label_does_not_widen_the_others():
    y = ["a", "b"] * 49_999 + ["a", "c" * 10_000]
    tracemalloc.start()
    predictions = core.fit(np.arange(100_000) % 7, y, lam=1).predict(np.arange(100_000))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(predictions), peak_bytes < 100e6) == (100_000, True)


def test_too_many_term_values_are_refused_with_the_limit():
    with pytest.raises(ValueError, match="the limit is 250,000,000"):
        core.fit(np.zeros((1_000_000, 4)), np.arange(1_000_000) % 2, degree=10)


def test_a_score_that_overflows_is_rejected():
    with pytest.raises(ValueError, match=r"too large for degree 6, 1e\+60, in row 1"):
        core.fit(X, Y, lam=1, degree=6).predict_proba([[0, 0], [1e60, 1e60]])


def test_newton_does_not_diverge_at_its_default_rate_on_penguins():
    table = pd.read_csv(Path(__file__).parents[2] / "logit_lab/data/penguins.csv").dropna()
    x, y = table["bill length (mm)"], table["species"]
    run = core.descend(x, y, steps=1_500, degree=6, standardize=True, optimizer="newton")
    assert (np.diff(run.costs) < 1e-9).all()


@pytest.mark.parametrize("name", ["penguins", "spam"])
def test_adam_lowers_the_cost_at_its_default_rate_on_raw_features(name):
    table = pd.read_csv(Path(__file__).parents[2] / f"logit_lab/data/{name}.csv")
    run = core.descend(table.iloc[:, :-1], table.iloc[:, -1], steps=1_000, optimizer="adam")
    assert run.costs[100:].max() < run.costs[0]


@pytest.mark.parametrize("scale", [30, 1e3, 1e6, 1e40])
def test_adams_default_rate_suits_the_scale_of_the_terms(scale):
    assert core.descend(X, Y, optimizer="adam").learning_rate == 0.1
    assert core.descend(scale * X, Y, optimizer="adam").status != "diverged"
