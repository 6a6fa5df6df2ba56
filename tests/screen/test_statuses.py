"""A status is true, and following its advice helps."""

import re

import pytest
from driver import Driver

ADVICE = [
    ("optimizer=minibatch&lr=0.001", "smaller than they need be"),
    ("optimizer=minibatch", "Each batch pulls"),
    ("optimizer=sgd&lr=100", "overshoot"),
    ("data=iris&lr=100&steps=500", "overshoot"),
    ("data=iris&lr=0.0001&steps=500", "smaller than they need be"),
    ("lam=10&lr=100", "αλ/m = 5 is above 2"),
    ("lam=10&lr=30", "overshoot"),
    ("optimizer=momentum&lam=10&lr=100", "overshoot"),
    ("optimizer=adam&lr=0.00001", "smaller than they need be"),
    ("optimizer=newton&lr=0.01", "smaller than they need be"),
    ("data=stretched", "Unscaled features"),
    ("data=stretched&optimizer=adam&lr=0.0001&steps=20", "Unscaled features"),
    ("data=cancer&standardize=0&optimizer=minibatch&steps=200", "Unscaled features"),
    ("data=hours&lr=10&steps=1000", "split off perfectly"),
    ("steps=10", "still falling"),
    ("data=hours", "split off perfectly"),
    ("data=iris&steps=500", "Part of the data"),
]


def get_final_gap(driver):
    run = driver.runs[0]
    return run.costs[-1] - run.problem.optimum.cost


def list_advice(driver):
    return [name for name, _ in driver.list_buttons() if name.startswith("Try ")]


@pytest.mark.parametrize(("query", "cause"), ADVICE)
def test_advice_names_the_cause_and_narrows_the_gap(query, cause):
    driver = Driver(f"/?{query}")
    gap, (advice,) = get_final_gap(driver), list_advice(driver)
    assert cause in driver.text
    driver.click(advice)
    if advice.startswith("Try λ"):  # the cost itself changes, so the two gaps are not comparable
        assert "No finite optimum" not in driver.text
        assert get_final_gap(driver) < 0.01
    else:
        assert get_final_gap(driver) < 0.9 * gap
    assert driver.notices == []


def test_separability_is_said_of_the_data_and_not_of_the_run():
    text = Driver("/?data=hours").text
    assert "50.0%" in text
    assert "The classes can be split off perfectly" in text


@pytest.mark.parametrize(
    "page",
    [
        "/boundary?view=beat&",
        "/boundary?view=descend&",
        "/loss?view=likelihood&",
        "/softmax?view=regions&",
        "/softmax?view=reference&",
        "/evaluate?",
        "/regularization?",
        "/data?",
    ],
)
def test_separable_data_has_no_optimum_on_any_page(page):
    assert "No finite optimum" in Driver(f"{page}data=hours").text


@pytest.mark.parametrize("page", ["/evaluate?", "/softmax?view=regions&", "/data?"])
def test_advice_on_separable_data_gives_an_optimum(page):
    driver = Driver(f"{page}data=iris")
    (advice,) = list_advice(driver)
    assert "No finite optimum" not in driver.click(advice).text


def test_pinned_runs_have_statuses_and_distinct_labels():
    driver = Driver("/?lam=10").change(learning_rate=100).click("Pin this run")
    driver.change(learning_rate=1, initialization="typed")
    for start in ("1,1,1", "1,1,1.00001"):
        driver.change(initial_weights=start).click("Pin this run")
    driver.change(initialization="zero")
    labels = re.findall(r"\b[ABC] (.*?) ✕", driver.text)
    assert [label.split()[-1] for label in labels] == ["(diverges)", "(converges)", "(converges)"]
    assert len(set(labels)) == 3


def test_likelihood_reaches_its_maximum():
    driver = Driver("/loss?view=likelihood")
    assert driver.cost == pytest.approx(0.693147, abs=1e-6)
    final_cost = driver.seek(int(driver.response.timeline.values[-1])).cost
    assert final_cost == pytest.approx(Driver("/data?data=blobs&m=30").cost, abs=1e-6)
