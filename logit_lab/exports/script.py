"""A run as a teacher would write it in NumPy: a few short functions, and one loop."""

import textwrap

import numpy as np

from core.arrays import IndexArray, Matrix
from core.batches import OFFSET_STEP, count_draws
from core.descent import Run
from core.optimizers import OPTIMIZERS
from logit_lab.analysis.training import TrainingRun
from logit_lab.exports.notebook import encode_notebook
from logit_lab.limits import InputError

DATA = """import numpy as np

# The training rows: each example's features, then its class.
data = np.array([
{rows}
])
X, y = data[:, :-1], data[:, -1].astype(int)
classes = {classes!a}
terms = {terms!a}"""
STANDARDIZE = '''def standardize(X):
    """Return X with mean 0 and deviation 1 in each column, and those means and deviations."""
    {moments}
    scale[X.min(axis=0) == X.max(axis=0)] = 1
    return (X - mean) / scale, mean, scale


X, mean, scale = standardize(X)'''
MOMENTS = "mean, scale = X.mean(axis=0), X.std(axis=0)"
WEIGHTED_MOMENTS = """mean = np.average(X, axis=0, weights=s)
    scale = np.sqrt(np.average((X - mean) ** 2, axis=0, weights=s))"""
WEIGHTS = """# Each row counts as this many copies of it.
s = np.array([
{values}
])"""

COLUMNS = """X = np.column_stack([X, np.ones(len(X))])  # so the last weight is the bias
m, alpha, lam, steps = {m}, {alpha!r}, {lam!r}, {steps}
Y = {targets}
W = np.array({start})  # {layout}"""
SIGMOID_MODEL = """def predict(W, X):
    return np.exp(-np.logaddexp(0, -X @ W.T))  # 1 / (1 + exp(-z)), without overflow


def compute_losses(W):
    Z = X @ W.T
    return np.logaddexp(0, Z) - Y * Z  # -y log p - (1 - y) log(1 - p)"""
SOFTMAX_MODEL = """def predict(W, X):
    Z = X @ W.T
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def compute_losses(W):
    Z = X @ W.T
    return np.logaddexp.reduce(Z, axis=1) - (Y * Z).sum(axis=1)  # -log p of the label"""
COST = """def compute_cost(W):
    return {loss} + {penalty}


def compute_gradient(W, X, Y{s}):
    gradient = {mean_gradient}
    gradient[:, :-1] += {l2}lam / m * W[:, :-1]  # the bias is not penalized
    return gradient"""
L2_PENALTY = "lam / (2 * m) * np.sum(W[:, :-1] ** 2)"
L1_PENALTY = (
    "lam / m * np.sum(\n        rho * np.abs(W[:, :-1]) + (1 - rho) / 2 * W[:, :-1] ** 2\n    )"
)
SHRINKAGE = """# The proximal step: each weight moves toward 0, and stops there.
shrinkage = np.clip(W, -alpha * rho * lam / m, alpha * rho * lam / m)
shrinkage[:, -1] = 0
W = W - shrinkage"""
HESSIAN = """def compute_hessian(W):
    pairs = zip(predict(W, X), {X})
    H = sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in pairs)
    is_penalized = np.arange(W.size) % W.shape[1] < W.shape[1] - 1
    return (H + lam * np.diag(is_penalized)) / m"""
BATCH_SETUP = "rng, queue = np.random.RandomState({seed}), []"
BATCH = """if not len(queue):
    {shuffle}
rows, queue = queue[:{size}], queue[{size}:]
gradient = compute_gradient(W, X[rows], Y[rows]{s})"""
WEIGHTED_SHUFFLE = """# A row is drawn as often as it has copies.
    points = (rng.permutation({count}) + (0.5 + epoch * {offset_step!r}) % 1) * m / {count}
    queue, epoch = np.searchsorted(s.cumsum()[:-1], points), epoch + 1"""
LOOP = """{setup}history = [W]
for step in range(1, steps + 1):
{body}
    history.append(W)
costs = [compute_cost(W) for W in history]"""
REPORT = """for step in {steps}:
    weights, bias = history[step][:, :-1], history[step][:, -1]{unscaling}
    print(f"step {{step}}: J = {{costs[step]:.10g}}")
    for name, w, b in zip(classes[-len(W) :], weights, bias):
        texts = [f"{{term!a}} {{value:.10g}}" for term, value in zip([*terms, "bias"], [*w, b])]
        print(f"  {{name!a}}:", ", ".join(texts))
{units}"""
UNSCALING = "\n    weights, bias = weights / scale, bias - weights @ (mean / scale)"
DATA_UNITS = 'print("The weights are in the data\'s units.")'
SCALED_UNITS = """print("Before the weights apply, each feature and then each term is scaled:")
print("  features:", mean, "/", scale, "\\n  terms:", term_mean, "/", term_scale)"""


def format_rows(examples: Matrix, y: IndexArray) -> str:
    rows = [f"{[*x, k]!r}," for x, k in zip(examples.tolist(), y.tolist(), strict=True)]
    count = max(1, 8 // examples.shape[1])
    return "\n".join(f"    {' '.join(rows[i : i + count])}" for i in range(0, len(rows), count))


def _write_features(source: TrainingRun) -> str:
    run, model, R = source.run, source.model, source.run.history.shape[1]
    terms, is_weighted = run.problem.features.terms, run.problem.objective.weights is not None
    lines = []
    for term in terms.derived.values():
        operands = ", ".join(f"X[:, {terms.numeric_features[i]}]" for i in term.operands)
        lines.append(
            "X = np.column_stack([X, "
            f"np.{term.function}({operands}){f' ** {term.power}' * (term.power > 1)}])"
        )
    lines += [STANDARDIZE.format(moments=WEIGHTED_MOMENTS if is_weighted else MOMENTS)] * bool(
        model.standardize
    )
    if model.degree > 1:
        monomials = terms.monomials
        products = (
            " * ".join(
                f"X[:, {j}]" + f" ** {each.count(j)}" * (each.count(j) > 1) for j in np.unique(each)
            )
            for each in monomials
        )
        lines.append(
            "X = np.column_stack([\n" + "".join(f"    {each},\n" for each in products) + "])"
        )
        lines += ["X, term_mean, term_scale = standardize(X)"] * bool(model.standardize)
    columns = COLUMNS.format(
        m="s.sum()" if is_weighted else "len(X)",
        alpha=run.learning_rate,
        lam=run.problem.lam,
        steps=run.steps,
        targets="y[:, None]" if R == 1 else f"np.eye({R})[y]  # one-hot",
        start=run.history[0].tolist(),
        layout="one row of weights" if R == 1 else "a row for each class",
    )
    return "\n".join(
        [*lines, columns, *[f"rho = {model.l1_ratio!r}  # the L1 ratio"] * _has_l1(run)]
    )


def _has_l1(run: Run) -> bool:
    return bool(run.problem.lam and run.problem.l1_ratio)


def _write_functions(run: Run) -> str:
    is_weighted = run.problem.objective.weights is not None
    cost = COST.format(
        loss="s @ compute_losses(W).ravel() / m" if is_weighted else "compute_losses(W).mean()",
        penalty=L1_PENALTY if _has_l1(run) else L2_PENALTY,
        s=", s" * is_weighted,
        mean_gradient="(s * (predict(W, X) - Y).T) @ X / s.sum()"
        if is_weighted
        else "(predict(W, X) - Y).T @ X / len(X)",
        l2="(1 - rho) * " * _has_l1(run),
    )
    hessian = HESSIAN.format(X="X * np.sqrt(s)[:, None]" if is_weighted else "X")
    model = SIGMOID_MODEL if len(run.problem.Y) == 1 else SOFTMAX_MODEL
    return "\n\n\n".join([model, cost, *[hessian] * OPTIMIZERS[run.optimizer].uses_hessian])


def _write_loop(source: TrainingRun) -> str:
    run, optimizer = source.run, OPTIMIZERS[source.run.optimizer]
    if not optimizer.plain_code:
        raise InputError(
            f"{optimizer.title} has no plain_code, so it cannot be exported as a script."
        )
    setup, update = optimizer.plain_code
    is_weighted = run.problem.objective.weights is not None
    gradient = f"gradient = compute_gradient(W, X, Y{', s' * is_weighted})"
    if run.batch_size is not None:
        setup = f"{setup}\n{BATCH_SETUP.format(seed=run.seed)}{'\nepoch = 0' * is_weighted}".strip()
        shuffle = "queue = rng.permutation(m)"
        if is_weighted:
            shuffle = WEIGHTED_SHUFFLE.format(
                count=count_draws(run.problem.objective), offset_step=OFFSET_STEP
            )
        gradient = BATCH.format(
            size=run.batch_size, shuffle=shuffle, s=", np.ones(len(rows))" * is_weighted
        )
    if _has_l1(run):
        update = "\n".join(filter(None, [update, SHRINKAGE, optimizer.plain_l1_code]))
    return LOOP.format(
        setup=setup and f"{setup}\n", body=textwrap.indent(f"{gradient}\n{update}", "    ")
    )


def _write_sections(source: TrainingRun, step: int) -> dict[str, str]:
    """Users' text enters only through !a, as a Python literal."""
    run, model, problem = source.run, source.model, source.run.problem
    terms = problem.features.terms.format_names(source.split.dataset.features, "*")
    weights = ""
    if problem.objective.weights is not None:
        values = textwrap.fill(
            repr(problem.objective.weights.tolist())[1:-1],
            96,
            initial_indent="    ",
            subsequent_indent="    ",
            break_on_hyphens=False,
        )
        weights = "\n" + WEIGHTS.format(values=values)
    report = REPORT.format(
        steps=sorted({min(each, run.steps) for each in (0, 1, 2, step, run.steps)}),
        unscaling=UNSCALING if model.standardize and model.degree == 1 else "",
        units=SCALED_UNITS if model.standardize and model.degree > 1 else DATA_UNITS,
    )
    return {
        "The data": DATA.format(
            rows=format_rows(problem.examples, problem.y),
            classes=source.split.class_names,
            terms=terms,
        )
        + weights,
        "The features and the settings": _write_features(source),
        "The model": _write_functions(run),
        "Training": _write_loop(source),
        "The results": report,
    }


def export_script(source: TrainingRun, step: int) -> bytes:
    """The script prints the weights at `step`, among others."""
    header = '"""Logistic regression, from Logit Lab. It needs only NumPy."""\n\n'
    return (header + "\n\n\n".join(_write_sections(source, step).values()) + "\n").encode()


def export_notebook(source: TrainingRun, step: int) -> bytes:
    sections = _write_sections(source, step).items()
    return encode_notebook(
        cell for title, code in sections for cell in (("markdown", f"## {title}"), ("code", code))
    )
