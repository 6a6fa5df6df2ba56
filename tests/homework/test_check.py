"""The report of `check_implementation`. The diagnoses are in test_independent_submissions.py."""

import numpy as np
import pytest

import logit_lab
from logit_lab.homework.reference import MISTAKES


def compute_wrong_cost(X, y, w, b, lam):
    z = X @ w + b
    return np.sum(np.logaddexp(0, z) - y * z) + lam / (2 * len(y)) * (w @ w + b * b)


def test_each_mistake_has_its_own_smallest_input_and_both_numbers():
    report = logit_lab.check_implementation(
        cost=compute_wrong_cost, sigmoid=lambda z: 1 / (1 + np.exp(-z))
    )
    cases = {finding.code: finding.case for finding in report.findings}
    assert {code: len(case.y) for code, case in cases.items()} == {
        "sum_not_mean": 2,
        "bias_penalized": 1,
    }
    case = cases["sum_not_mean"]
    actual = compute_wrong_cost(case.X, case.y, case.W[0], 0, 0)
    assert f"Yours: {actual:.6g}\n  Right: {actual / 2:.6g}" in str(report)
    assert "Your sigmoid is right." in report._repr_html_()
    with pytest.raises(AssertionError, match="sum_not_mean"):
        assert report


def test_an_exception_is_quoted_as_text():
    def raise_error(z):
        raise KeyError("<script>")

    html = logit_lab.check_implementation(sigmoid=raise_error)._repr_html_()
    assert ("&lt;script&gt;" in html, "<script>" in html) == (True, False)


def test_a_parameter_that_cannot_be_passed_is_named():
    report = logit_lab.check_implementation(cost=lambda features, y: 0)
    assert (report.error_codes, "cannot pass features" in str(report)) == ({"exception"}, True)


@pytest.mark.parametrize("arguments", [{}, {"cost": 0.69}, {"cost": len, "reduction": "total"}])
def test_a_wrong_call_is_an_error(arguments):
    with pytest.raises((TypeError, ValueError), match=r"cost|reduction"):
        logit_lab.check_implementation(**arguments)


def test_no_hint_gives_the_code_away():
    assert [
        code for code, mistake in MISTAKES.items() if "np." in mistake.hint or "@" in mistake.hint
    ] == []
