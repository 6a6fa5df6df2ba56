"""`check_implementation`, and its report for a notebook, a terminal or a test."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from logit_lab.components.markup import render_html
from logit_lab.homework.conventions import Conventions, Submission
from logit_lab.homework.diagnosis import Finding, diagnose_submission
from logit_lab.homework.reference import MISTAKES, Kind, compute_exact_cost, compute_reference

type Function = Callable[..., Any]


def _format_value(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_value, value))})"
    if not isinstance(value, np.ndarray | np.number | float):
        return repr(value)[:200]
    formatter: Any = {"float_kind": lambda number: f"{number:z.6g}"}
    return " ".join(
        np.array2string(
            np.asarray(value), separator=", ", formatter=formatter, threshold=40
        ).split()
    )


def _describe_finding(finding: Finding) -> tuple[str, dict[str, str]]:
    """Return a headline, and the lines below it by their labels."""
    submission, case, outcome = finding.submission, finding.case, finding.outcome
    description, hint = MISTAKES[finding.code].description, MISTAKES[finding.code].hint
    if isinstance(outcome.error, NotImplementedError) or (
        outcome.result is None and not outcome.error
    ):
        description, hint = (
            "returns nothing yet",
            "Fill in its body, and end it with a return statement.",
        )
    arguments = submission.make_arguments(case)
    expected = compute_reference(submission.kind, case, {})
    if finding.code == "overflow" and submission.kind == "cost":
        expected = compute_exact_cost(case)
    lines = {
        "Input": ", ".join(f"{name} = {_format_value(value)}" for name, value in arguments.items()),
        "Yours": repr(outcome.error)[:300] if outcome.error else _format_value(outcome.result),
        "Right": _format_value(submission.format_values(case, expected)),
        "Hint": hint,
    }
    return f"Your {submission.kind} {description} ({finding.code}).", lines


@dataclass(frozen=True, eq=False)
class Report:
    kinds: tuple[Kind, ...]
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def error_codes(self) -> set[str]:
        return {finding.code for finding in self.findings}

    def raise_if_failed(self) -> Self:
        if self.findings:
            raise AssertionError(f"\n{self}")
        return self

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        paragraphs = [f"Your {kind} is right." for kind in self._list_right_kinds()]
        for headline, lines in map(_describe_finding, self.findings):
            paragraphs.append(
                "\n  ".join([headline, *(f"{label}: {text}" for label, text in lines.items())])
            )
        return "\n".join(paragraphs)

    def _repr_html_(self) -> str:
        style = "border-left: 4px solid {}; padding: 2px 10px; margin: 6px 0"
        blocks = [
            t'<div style="{style.format("#009e73")}">✓ Your {kind} is right.</div>'
            for kind in self._list_right_kinds()
        ]
        for headline, lines in map(_describe_finding, self.findings):
            rows = [
                t"<br>{label}: {text if label == 'Hint' else t'<code>{text}</code>'}"
                for label, text in lines.items()
            ]
            blocks.append(t'<div style="{style.format("#d55e00")}">✗ <b>{headline}</b>{rows}</div>')
        return render_html(blocks).html

    def _list_right_kinds(self) -> list[Kind]:
        return [
            kind
            for kind in self.kinds
            if all(each.submission.kind != kind for each in self.findings)
        ]


def check_implementation(
    *,
    cost: Function | None = None,
    gradient: Function | None = None,
    sigmoid: Function | None = None,
    softmax: Function | None = None,
    reduction: Literal["mean", "sum"] = "mean",
    bias_position: Literal["first", "last"] = "first",
    example_axis: Literal[0, 1] = 0,
) -> Report:
    """Run the given functions on small inputs, and name each mistake.

    docs/notebooks.md has the conventions.
    """
    conventions = Conventions(reduction, bias_position, example_axis)
    given: dict[Kind, Function | None] = {
        "sigmoid": sigmoid,
        "softmax": softmax,
        "cost": cost,
        "gradient": gradient,
    }
    functions = {kind: function for kind, function in given.items() if function is not None}
    if not functions:
        raise ValueError("Pass at least one of cost, gradient, sigmoid and softmax.")
    for kind, function in functions.items():
        if not callable(function):
            raise TypeError(
                f"{kind} must be the function itself, with no (); got {type(function).__name__}."
            )
    submissions = (Submission(kind, function, conventions) for kind, function in functions.items())
    return Report(
        tuple(functions),
        tuple(finding for each in submissions for finding in diagnose_submission(each)),
    )
