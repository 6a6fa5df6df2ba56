"""One step of descent as six lines of NumPy.

The values beside them come from running these lines.
"""

from typing import Any

import numpy as np

from core.arrays import Matrix
from core.problem import Problem
from logit_lab.analysis.playback import Playback
from logit_lab.components.blocks import make_table, make_table_row, make_text
from logit_lab.components.numbers import format_numbers, format_significant
from logit_lab.formatting import format_weight_total
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import TrainingSettings

SIGMOID_LINES = (
    "z = X @ w + b",
    "p = 1 / (1 + np.exp(-z))",
    "dw = X.T @ (p - y) / m + lam / m * w",
    "db = np.mean(p - y)",
    "w = w - alpha * dw",
    "b = b - alpha * db",
)
SOFTMAX_LINES = (
    "e = np.exp(X @ W.T + b)",
    "P = e / e.sum(axis=1, keepdims=True)",
    "dW = (P - Y).T @ X / m + lam / m * W",
    "db = np.mean(P - Y, axis=0)",
    "W = W - alpha * dW",
    "b = b - alpha * db",
)
WEIGHTED_FORMS = {
    "X.T @ (p - y)": "X.T @ (s * (p - y))",
    "np.mean(p - y)": "s @ (p - y) / m",
    "(P - Y).T @ X": "(s * (P - Y).T) @ X",
    "np.mean(P - Y, axis=0)": "s @ (P - Y) / m",
}
MAX_SHOWN_VALUES = 3


def _write_lines(problem: Problem) -> list[str]:
    lines, w = (list(SIGMOID_LINES), "w") if len(problem.Y) == 1 else (list(SOFTMAX_LINES), "W")
    if problem.objective.weights is not None:
        for plain, weighted in WEIGHTED_FORMS.items():
            lines = [line.replace(plain, weighted) for line in lines]
    if problem.l1_ratio and problem.lam:
        lines = [line.replace("lam / m", "(1 - rho) * lam / m") for line in lines]
        lines += ["t = alpha * rho * lam / m", f"{w} = {w} - np.clip({w}, -t, t)"]
    return lines


@np.errstate(all="ignore")  # the plain form overflows where `core` does not
def run_plain_step(problem: Problem, W: Matrix, alpha: float) -> dict[str, np.ndarray]:
    """Return the value that each line assigns."""
    names: dict[str, Any] = {
        "np": np,
        "X": problem.X[:-1].T,
        "m": problem.objective.total_weight,
        "s": problem.objective.weights,
        "rho": problem.l1_ratio,
        "lam": problem.lam,
        "alpha": alpha,
    }
    if len(W) == 1:
        names |= {"y": problem.Y[0], "w": W[0, :-1], "b": W[0, -1]}
    else:
        names |= {"Y": problem.Y.T, "W": W[:, :-1], "b": W[:, -1]}
    values = {}
    for line in _write_lines(problem):
        exec(line, names)
        values[line] = np.asarray(names[line.split()[0]])
    return values


def _format_array(values: np.ndarray) -> str:
    text = ", ".join(format_numbers(values.ravel()[:MAX_SHOWN_VALUES]))
    return f"[{text}{', …' * (values.size > MAX_SHOWN_VALUES)}]" if values.ndim else text


def build_plain_code(playback: Playback, frame_index: int) -> list[Block]:
    run, step = playback.source.run, int(playback.steps[frame_index])
    values = run_plain_step(run.problem, playback.W[frame_index], run.learning_rate)
    rows = [
        make_table_row([t"<code>{line}</code>", _format_array(value)])
        for line, value in values.items()
    ]
    facts = (
        f"m = {format_weight_total(run.problem.objective.total_weight)}, "
        f"alpha = {format_significant(run.learning_rate, 6)}, "
        f"lam = {format_significant(run.problem.lam, 6)}"
    )
    notes = [
        run.problem.objective.weights is not None and " s holds the rows' weights.",
        bool(run.problem.l1_ratio) and f" rho = {run.problem.l1_ratio:g}.",
        bool(run.problem.features.input_scaler) and " X is standardized.",
        run.optimizer != TrainingSettings.optimizer
        and (
            " This is batch descent from the same weights; the run's own rule is in the source "
            "below."
        ),
    ]
    table = make_table([f"Step {step:,}", "gives"], rows, css_class="plain-code")
    return [
        make_text(
            t'{table}<p class="quiet">{facts}.{notes}</p>',
            "whole",
            "code",
            frame_index,
            part="code",
        )
    ]
