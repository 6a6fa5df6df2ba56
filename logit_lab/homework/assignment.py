"""A homework notebook with blanks, and its solution."""

from core.splits import make_stratified_mask
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import compute_run
from logit_lab.datasets.catalog import CATALOG, GeneratedData
from logit_lab.exports.notebook import encode_notebook
from logit_lab.exports.script import format_rows
from logit_lab.settings.schema import ModelSettings, Settings, TrainingSettings

MAX_ROWS, STEP_COUNT = 2_000, 100
BLANK = "    raise NotImplementedError  # replace this line"
INTRODUCTION = """# Train a classifier by hand

Fill in each function, and run the check below it. A failed check names the mistake, and shows the
smallest input that reveals it. You need NumPy and `logit-lab[notebook]`."""
SETUP = """import zlib

import numpy as np

import logit_lab

STUDENT_ID = "type yours here"
seed = zlib.crc32(STUDENT_ID.strip().lower().encode())
{data}
X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
alpha, lam, steps = {alpha!r}, {lam!r}, {steps}"""
GENERATED_DATA = """
from core.datasets import generate_sample

sample = generate_sample({0.source!r}, {m}, {0.noise!r}, {0.class_count}, {0.balance!r}, seed)
X, y = sample.X, sample.y"""
SAMPLED_DATA = """
data = np.array([
{rows}
])
rng = np.random.RandomState(seed)  # yours are four fifths of each class
groups = [rng.permutation(np.flatnonzero(data[:, -1] == k)) for k in np.unique(data[:, -1])]
rows = np.concatenate([group[len(group) // 5 :] for group in groups])
X, y = data[rows, :-1], data[rows, -1].astype(int)"""
CHECK = "logit_lab.check_implementation({0}={1}).raise_if_failed()"
CHECK_RUN = """history = train(X, y, alpha, lam, steps)
logit_lab.compare_model(X, y, history, lr=alpha, lam=lam, init="zero").raise_if_failed()"""

# The text, the function's first line, its body, and the check.
BINARY_EXERCISES = (
    (
        "## The sigmoid\n\nσ(z) = 1 / (1 + e⁻ᶻ), for an array z.",
        "def sigmoid(z):",
        "    return np.exp(-np.logaddexp(0, -z))",
        CHECK.format("sigmoid", "sigmoid"),
    ),
    (
        "## The cost\n\nThe mean cross-entropy, plus λ/(2m)·Σw². X is (m, n), "
        "y is (m,) and w is (n,). It must stay finite for large scores.",
        "def compute_cost(X, y, w, b, lam):",
        "    z = X @ w + b\n    return np.mean(np.logaddexp(0, "
        "z) - y * z) + lam / (2 * len(y)) * np.sum(w**2)",
        CHECK.format("cost", "compute_cost"),
    ),
    (
        "## The gradient\n\nReturn (dw, db), the derivatives of that cost.",
        "def compute_gradient(X, y, w, b, lam):",
        "    error = sigmoid(X @ w + b) - y\n    return (X.T @ error + lam * w) / len(y), "
        "np.mean(error)",
        CHECK.format("gradient", "compute_gradient"),
    ),
)
MULTICLASS_EXERCISES = (
    (
        "## Softmax\n\nZ has a row of scores for each example. Return the probabilities.",
        "def softmax(Z):",
        "    E = np.exp(Z - Z.max(axis=1, keepdims=True))\n    return E / E.sum(axis=1, "
        "keepdims=True)",
        CHECK.format("softmax", "softmax"),
    ),
    (
        "## The cost\n\nThe mean cross-entropy, plus λ/(2m)·Σw². W is (K, n), b is (K,), "
        "and y holds class indices. It must stay finite for large scores.",
        "def compute_cost(X, y, W, b, lam):",
        "    Z = X @ W.T + b\n    losses = np.logaddexp.reduce(Z, "
        "axis=1) - Z[np.arange(len(y)), "
        "y]\n    return losses.mean() + lam / (2 * len(y)) * np.sum(W**2)",
        CHECK.format("cost", "compute_cost"),
    ),
    (
        "## The gradient\n\nReturn (dW, db), the derivatives of that cost.",
        "def compute_gradient(X, y, W, b, lam):",
        "    error = softmax(X @ W.T + b) - np.eye(len(W))[y]\n    return (error.T @ X + lam "
        "* W) / len(y), error.mean(axis=0)",
        CHECK.format("gradient", "compute_gradient"),
    ),
)
TRAINING_TEXT = (
    "## Gradient descent\n\nStart from zeros. Return a list of (w, b): the start, "
    "and then one after each step."
)
TRAINING_BODY = """    w, b = {zeros}
    history = [(w, b)]
    for _ in range(steps):
        dw, db = compute_gradient(X, y, w, b, lam)
        w, b = w - alpha * dw, b - alpha * db
        history.append((w, b))
    return history"""


def build_assignment(settings: Settings) -> dict[str, bytes]:
    """Return each notebook by its file's name.

    The model is linear, on the data and at the λ of `settings`.
    """
    split, lam = load_split(settings.data), settings.model.lam
    run = compute_run(split, ModelSettings(1, True, lam), TrainingSettings(step_count=1)).run
    problem, K = run.problem, len(split.class_names)
    if isinstance(CATALOG.get(settings.data.source), GeneratedData):
        data = GENERATED_DATA.format(settings.data, m=min(len(split.dataset.y), MAX_ROWS))
    else:
        is_kept = ~make_stratified_mask(problem.y, 1 - MAX_ROWS / len(problem.y))
        data = SAMPLED_DATA.format(rows=format_rows(problem.examples[is_kept], problem.y[is_kept]))
    setup = SETUP.format(data=data, alpha=run.learning_rate, lam=lam, steps=STEP_COUNT)
    zeros = "np.zeros(X.shape[1]), 0.0" if K == 2 else f"np.zeros(({K}, X.shape[1])), np.zeros({K})"
    training = (
        TRAINING_TEXT,
        "def train(X, y, alpha, lam, steps):",
        TRAINING_BODY.format(zeros=zeros),
        CHECK_RUN,
    )

    def encode_exercises(is_solved: bool) -> bytes:
        cells = [("markdown", INTRODUCTION), ("code", setup)]
        for text, header, body, check in (
            *(BINARY_EXERCISES if K == 2 else MULTICLASS_EXERCISES),
            training,
        ):
            blank = "    return []  # replace this line" if check is CHECK_RUN else BLANK
            cells += [
                ("markdown", text),
                ("code", f"{header}\n{body if is_solved else blank}"),
                ("code", check),
            ]
        return encode_notebook(cells)

    return {"assignment.ipynb": encode_exercises(False), "solution.ipynb": encode_exercises(True)}
