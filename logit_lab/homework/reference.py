"""The reference implementation, and each deliberate change to it that an error code stands for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

import core
from core.arrays import Matrix
from core.scores import cross_entropy, encode_targets
from logit_lab.homework.cases import Case

type Kind = Literal["cost", "gradient", "sigmoid", "softmax"]
type Changes = Mapping[str, Any]  # the form that each mistake takes, by its code

BOTH: tuple[Kind, ...] = ("cost", "gradient")


@dataclass(frozen=True)
class Mistake:
    kinds: tuple[Kind, ...]
    forms: tuple[Any, ...]  # none where it is detected directly
    description: str
    hint: str


MISTAKES = {
    "sum_not_mean": Mistake(
        BOTH,
        ("data", "all", "dw", "db"),
        "sums where the mean is due",
        "What happens to your number if every example appears twice?",
    ),
    "reversed_sign": Mistake(
        (*BOTH, "sigmoid"),
        ("data", "all", "dw", "db"),
        "has a reversed sign",
        "Work one example by hand. Should the result be positive or negative?",
    ),
    "gradient_order": Mistake(
        ("gradient",),
        (),
        "returns (db, dw)",
        "Compare the shape of each thing that you return with the shapes of w and b.",
    ),
    "missing_sigmoid": Mistake(
        (*BOTH, "sigmoid"),
        (True,),
        "uses the score z as the probability p",
        "Print the values that you treat as probabilities. Must they lie between 0 and 1?",
    ),
    "thresholded_probability": Mistake(
        (*BOTH, "sigmoid"),
        (0, 1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, "errors"),
        "uses 0/1 predictions as the probability p",
        ("Does your result change if w changes only a little?"),
    ),
    "squared_error": Mistake(
        BOTH,
        (1, 0.5, "elementwise"),
        "is that of the squared error",
        "Which loss comes from the likelihood of a coin toss?",
    ),
    "missing_negative_term": Mistake(
        BOTH, (True,), "has only the term y·log p", "What does an example with y = 0 contribute?"
    ),
    "log_base": Mistake(
        BOTH, (2, 10), ("uses a logarithm to base 2 or 10"), "Which logarithm undoes eᶻ?"
    ),
    "bias_penalized": Mistake(
        BOTH, (True,), "penalizes the bias", ("With w = 0, should λ change anything?")
    ),
    "missing_penalty": Mistake(
        BOTH, (True,), "takes λ and ignores it", ("Call it with two values of λ.")
    ),
    # The factor, and the power of m, by which the penalty is too large.
    "penalty_scale": Mistake(
        BOTH,
        ((2, 0), (1, 1), (2, 1), (0.5, 0), (0.5, 1), (1, -1)),
        "has the wrong constant in front of the penalty",
        ("How should the penalty depend on m? Differentiate it, and see what cancels."),
    ),
    "broadcast_mismatch": Mistake(
        ("cost",),
        ("mean", "sum"),
        "combines the shapes (m,) and (m, 1)",
        "Print the shape of every intermediate array. Is any of them m × m?",
    ),
    "wrong_axis": Mistake(
        (*BOTH, "softmax"),
        (0, (0, 1)),
        "normalizes over the examples",
        "Which of your probabilities add up to 1?",
    ),
    "overflow": Mistake(
        (),
        (),
        "is right until the scores are large",
        (
            "Find the first step that gives inf or 0. "
            "What can you rearrange without changing the result?"
        ),
    ),
    "mutates_input": Mistake(
        (),
        (),
        "writes into an argument",
        (
            "Call it twice on the same arrays. Look for +=, -=, *=, "
            "/= or an assignment to an element."
        ),
    ),
    "exception": Mistake(
        (), (), "raises an exception", ("Run it on this input, and read the traceback.")
    ),
    "unknown": Mistake(
        (),
        (),
        "is wrong, in no way that this check knows",
        "Work this input by hand, and print each intermediate value beside yours.",
    ),
}


def _activate_scores(Z: Matrix, changes: Changes, is_multiclass: bool) -> Matrix:
    if "missing_sigmoid" in changes:
        return Z
    P = core.softmax(Z, axis=changes.get("wrong_axis", 1)) if is_multiclass else core.sigmoid(Z)
    if "thresholded_probability" in changes:
        return np.asarray(P.max(axis=1, keepdims=True) == P if is_multiclass else P >= 0.5, float)
    return P


def _scale_data_term(changes: Changes, m: int, part: str) -> float:
    """`part` is "dw" or "db" of a gradient, and "" for a cost."""
    factors = {"sum_not_mean": m, "reversed_sign": -1}
    factor = math.prod(
        value for code, value in factors.items() if changes.get(code) in ("data", "all", part)
    )
    return factor / m / math.log(changes.get("log_base", math.e))


def _scale_penalty(case: Case, changes: Changes) -> float:
    m, (factor, power) = len(case.y), changes.get("penalty_scale", (1, 0))
    factor *= (m if changes.get("sum_not_mean") == "all" else 1) * (
        -1 if changes.get("reversed_sign") == "all" else 1
    )
    return 0.0 if "missing_penalty" in changes else float(factor * m**power * case.lam / m)


def _compute_cost(case: Case, Y: Matrix, P: Matrix, changes: Changes) -> float:
    m, is_multiclass, epsilon = (
        len(Y),
        len(case.W) > 1,
        changes.get("clip") or changes.get("thresholded_probability"),
    )
    if "broadcast_mismatch" in changes and not is_multiclass:
        P = P.T
    if "squared_error" in changes:
        losses = (P - Y) ** 2 * (0.5 if changes["squared_error"] == 0.5 else 1)
    elif epsilon == "errors":
        losses = np.abs(P - Y) / (1 + is_multiclass)
    else:
        P = P.clip(epsilon, 1 - epsilon) if epsilon else P
        has_negatives = not is_multiclass and "missing_negative_term" not in changes
        losses = -Y * np.log(P) - ((1 - Y) * np.log(1 - P) if has_negatives else 0)
    total = losses.sum() / (
        m if changes.get("broadcast_mismatch") == "mean" and not is_multiclass else 1
    )
    squares = (case.W**2).sum() + ((case.b**2).sum() if "bias_penalized" in changes else 0)
    return float(
        _scale_data_term(changes, m, "") * total + _scale_penalty(case, changes) / 2 * squares
    )


def _compute_gradient(case: Case, Y: Matrix, P: Matrix, changes: Changes) -> np.ndarray:
    errors, is_multiclass = P - Y, len(case.W) > 1
    if form := changes.get("squared_error"):
        slopes = 1 if "missing_sigmoid" in changes else P * (1 - P)
        if is_multiclass and form != "elementwise":
            errors, slopes = errors - (errors * P).sum(axis=1, keepdims=True), P
        errors = errors * slopes * (1 if form == 0.5 else 2)
    if "missing_negative_term" in changes and not is_multiclass:
        errors = errors * Y
    m, shrinkage = len(Y), _scale_penalty(case, changes)
    dW = _scale_data_term(changes, m, "dw") * errors.T @ case.X + shrinkage * case.W
    db = _scale_data_term(changes, m, "db") * errors.sum(axis=0) + shrinkage * case.b * (
        "bias_penalized" in changes
    )
    return np.concatenate([dW.ravel(), db])


def compute_exact_cost(case: Case) -> np.ndarray:
    """From the scores, and so also where a probability rounds to 0."""
    losses = cross_entropy(case.Z.T, encode_targets(case.y, len(case.W)))
    return np.ravel(losses.mean() + _scale_penalty(case, {}) / 2 * (case.W**2).sum())


@np.errstate(all="ignore")  # a mistake may take the logarithm of 0
def compute_reference(kind: Kind, case: Case, changes: Changes) -> np.ndarray:
    """Return a flat array: the cost; dW and then db; or the probabilities of `case.Z`."""
    is_multiclass = len(case.W) > 1
    Z = -case.Z if kind == "sigmoid" and "reversed_sign" in changes else case.Z
    P = _activate_scores(Z, changes, is_multiclass)
    if kind not in BOTH:
        return P.ravel()
    Y = core.one_hot(case.y, len(case.W)).T if is_multiclass else case.y[:, None].astype(float)
    return np.ravel((_compute_cost if kind == "cost" else _compute_gradient)(case, Y, P, changes))
