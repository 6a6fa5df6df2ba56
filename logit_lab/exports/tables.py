"""CSV files that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

import numpy as np

from core.arrays import FloatArray
from core.features import FeatureTransform
from core.penalty import Penalty
from logit_lab.analysis.playback import compute_cost_parts, compute_playback
from logit_lab.analysis.splits import Split
from logit_lab.analysis.sweep import Sweep
from logit_lab.analysis.training import TrainingRun
from logit_lab.datasets.dataset import WEIGHT_SUFFIX, Dataset

# A spreadsheet that is set to split at semicolons or tabs starts a cell there, despite the quotes.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?='*\s*[=+\-@])")
PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def escape_csv_formula(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a label such as =SUM(A1)."""
    return cell if PLAIN_NUMBER.fullmatch(cell) else FORMULA_START.sub("'", cell)


def _write_csv(header: Iterable[str], columns: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()

    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(escape_csv_formula, header))
    writer.writerows(zip(*columns, strict=True))
    return file.getvalue().encode("utf-8-sig", "replace")  # Excel reads UTF-8 only with the mark


def export_dataset(data: Dataset) -> bytes:
    labels = np.array(list(map(escape_csv_formula, data.classes)), dtype=object)[data.y]
    table: list[tuple[str, Iterable[object]]] = [
        (
            name,
            np.array(list(map(escape_csv_formula, category.levels)), dtype=object)[
                category.decode_levels(data.X)
            ]
            if category
            else data.X[:, j].tolist(),
        )
        for name, j, category in data.list_columns()
    ]
    if data.weights is not None:
        table.append(
            (data.weight_name.removesuffix(WEIGHT_SUFFIX) + WEIGHT_SUFFIX, data.weights.tolist())
        )
    table.append((data.label, labels))
    return _write_csv([name for name, _ in table], [values for _, values in table])


def export_run_history(source: TrainingRun) -> bytes:
    playback = compute_playback(source, 0)
    losses, penalties = compute_cost_parts(playback)
    columns = {
        "step": playback.steps,
        "cost": playback.costs,
        "data loss": losses,
        "penalty": penalties,
    }
    metrics = {"accuracy": playback.accuracies, "test loss": playback.test_losses}
    return _write_history(
        source.split, source.run.problem.features, playback.W, {**columns, **metrics}
    )


def export_sweep_history(split: Split, sweep: Sweep) -> bytes:
    path = sweep.path
    penalties = path.lams * Penalty(
        1, sweep.problem.objective.total_weight, None, sweep.problem.l1_ratio
    ).cost(path.training_W)
    columns = {
        "lambda": path.lams,
        "cost": path.costs,
        "data loss": sweep.training_losses,
        "penalty": penalties,
    }
    metrics = {"accuracy": sweep.accuracies, "test loss": sweep.test_losses}
    return _write_history(split, path.features, path.W, {**columns, **metrics})


def _write_history(
    split: Split,
    features: FeatureTransform,
    W: FloatArray,
    columns: Mapping[str, np.ndarray | None],
) -> bytes:
    """Write a row for each frame: `columns`, the reported weights, and their scaling."""
    terms = features.terms.format_names(split.dataset.features)
    owners = [""] if W.shape[1] == 1 else [f" for {name}" for name in split.class_names]
    names = [
        f"{name}{owner}" for owner in owners for name in [*(f"w {term}" for term in terms), "b"]
    ]
    table = [(name, values) for name, values in columns.items() if values is not None]
    table += zip(names, features.report_weights(W).reshape(len(W), -1).T, strict=True)
    for kind, labels, scaler in (
        (
            "feature",
            features.terms.format_input_names(split.dataset.features),
            features.input_scaler,
        ),
        ("term", terms, features.term_scaler),
    ):
        if scaler and features.degree > 1:
            for label, mean, scale in zip(labels, scaler.mean, scaler.scale, strict=True):
                table += [
                    (f"mean of {kind} {label}", np.full(len(W), mean)),
                    (f"scale of {kind} {label}", np.full(len(W), scale)),
                ]
    return _write_csv([name for name, _ in table], [values.tolist() for _, values in table])
