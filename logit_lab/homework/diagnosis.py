"""Finds the smallest set of changes to the reference that reproduces a student's numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product

import numpy as np

from logit_lab.homework.cases import Case, enlarge_scores, iterate_small_cases, make_verdict_cases
from logit_lab.homework.conventions import Outcome, Submission
from logit_lab.homework.reference import BOTH, MISTAKES, Changes, compute_reference

MAX_CHANGES = 3
TOLERANCE = 2e-5  # relative; float32 arithmetic stays within it
LOOSEST_CLIP = 1e-6  # of a probability inside a logarithm


@dataclass(frozen=True, eq=False)
class Finding:
    code: str
    submission: Submission
    case: Case  # the smallest that shows the mistake
    outcome: Outcome


def diagnose_submission(submission: Submission) -> list[Finding]:
    cases = list(map(submission.restrict_case, make_verdict_cases(submission.is_multiclass)))
    outcomes = list(map(submission.run_case, cases))
    explanation = _explain_outcomes(submission, cases, outcomes)
    codes = dict(explanation)
    if any(outcome.has_mutated for outcome in outcomes):
        codes["mutates_input"] = True
    large_case = submission.restrict_case(enlarge_scores(cases[1]))
    if not explanation and not _is_stable(submission, large_case, submission.run_case(large_case)):
        codes["overflow"] = True
    return [
        _find_example(code, form, submission, [large_case] if code == "overflow" else cases)
        for code, form in codes.items()
    ]


def _explain_outcomes(
    submission: Submission, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> Changes:
    if (changes := _search_changes(submission, cases, outcomes)) is not None:
        return changes
    first = outcomes[0]
    readings: list[tuple[Changes, Submission]] = []
    if submission.kind == "gradient" and not first.error:
        readings.append(({"gradient_order": True}, replace(submission, is_swapped=True)))
    if not submission.is_multiclass and (not first.error or "broadcast" in str(first.error)):
        names = [name for name in submission.names if name in ("y", "Y", "w", "theta")]
        readings += [
            ({"broadcast_mismatch": True}, replace(submission, column_name=name)) for name in names
        ]
    for known, reading in readings:
        if (
            changes := _search_changes(reading, cases, list(map(reading.run_case, cases)))
        ) is not None:
            return {**known, **changes}
    if any(outcome.error for outcome in outcomes):
        return {"exception": True}
    if submission.kind == "gradient" and all(
        map(_has_extra_example_axis, cases, outcomes, strict=True)
    ):
        return {"broadcast_mismatch": True}
    return {"unknown": True}


def _has_extra_example_axis(case: Case, outcome: Outcome) -> bool:
    """Whether a gradient is (n, m) or (m, n), as it is after an m × m residual."""
    first = (
        outcome.result[0]
        if isinstance(outcome.result, tuple) and outcome.result
        else outcome.result
    )
    m, n = case.X.shape
    return sorted(getattr(first, "shape", ())) in ([n, m], [n + 1, m])


def _iterate_changes(submission: Submission) -> Iterator[Changes]:
    codes = [
        code
        for code, mistake in MISTAKES.items()
        if submission.kind in mistake.kinds and mistake.forms
    ]
    if submission.conventions.reduction == "sum" and submission.kind in BOTH:
        codes.remove("sum_not_mean")
    for size in range(MAX_CHANGES + 1):
        for chosen in combinations(codes, size):
            for forms in product(*(MISTAKES[code].forms for code in chosen)):
                yield dict(zip(chosen, forms, strict=True))


def _search_changes(
    submission: Submission, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> Changes | None:
    # A placeholder's zeros would match two changes that cancel the whole gradient.
    if all(outcome.values is None or not outcome.values.any() for outcome in outcomes):
        return None
    for changes in _iterate_changes(submission):
        if all(
            _is_reproduced(submission, *pair, changes) for pair in zip(cases, outcomes, strict=True)
        ):
            return changes
    return None


def _is_reproduced(submission: Submission, case: Case, outcome: Outcome, changes: Changes) -> bool:
    expected = compute_reference(submission.kind, case, changes)
    is_defined = np.isfinite(expected).all()
    if not is_defined and "missing_sigmoid" in changes:  # a clip or math.log decides what happens
        return bool(case.Z.min() <= 0 or case.Z.max() >= 1)
    if outcome.values is None:
        return not is_defined and isinstance(outcome.error, ValueError)
    if not is_defined:
        return np.array_equal(outcome.values, expected, equal_nan=True)
    errors = np.abs(outcome.values - expected)
    if submission.kind == "gradient" and not {"b", "theta"} & set(submission.names):
        errors = errors[: case.W.size]
    return bool((errors <= TOLERANCE * np.abs(expected).max()).all())


def _is_stable(submission: Submission, case: Case, outcome: Outcome) -> bool:
    """A cost may clip its probabilities, and so fall short of the exact value."""
    if submission.kind != "cost" or outcome.values is None:
        return _is_reproduced(submission, case, outcome, {})
    lowest = compute_reference("cost", case, {"clip": LOOSEST_CLIP})[0]
    return bool(0.999 * lowest <= outcome.values[0] < np.inf)


def _find_example(
    code: str, form: object, submission: Submission, fallbacks: Sequence[Case]
) -> Finding:
    small_cases = map(
        submission.restrict_case, iterate_small_cases(submission.is_multiclass, code == "overflow")
    )
    for case in chain(small_cases, fallbacks):
        outcome = submission.run_case(case)
        if _shows_mistake(code, form, submission, case, outcome):
            break
    return Finding(code, submission, case, outcome)


def _shows_mistake(
    code: str, form: object, submission: Submission, case: Case, outcome: Outcome
) -> bool:
    if code in ("mutates_input", "exception"):
        return outcome.has_mutated if code == "mutates_input" else bool(outcome.error)
    if code == "overflow":
        return not _is_stable(submission, case, outcome)
    if outcome.error and code != "broadcast_mismatch":
        return False
    right, changed = (compute_reference(submission.kind, case, each) for each in ({}, {code: form}))
    has_effect = (
        form not in MISTAKES[code].forms
        or code == "broadcast_mismatch"
        or not np.allclose(right, changed)
    )
    return has_effect and not _is_reproduced(submission, case, outcome, {})
