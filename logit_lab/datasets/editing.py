"""Edits to a data set. Each function returns a new one."""

import copy
import math
from dataclasses import replace

import numpy as np

from core.arrays import Matrix, Vector
from logit_lab.datasets.dataset import Dataset
from logit_lab.limits import MAX_ROWS, LimitExceededError

BRUSH_RADIUS = 0.035  # as a fraction of the plot's side
POINTS_PER_SPRAY = 3


def _get_axis_spans(data: Dataset) -> Vector:
    left, right, bottom, top = data.get_axis_limits()
    return np.array([right - left, top - bottom])


def _compute_distances(data: Dataset, point: Vector) -> Vector:
    """From each row to `point`, in fractions of the plot's sides."""
    offsets = (data.get_plot_coordinates() - point) / _get_axis_spans(data)
    return np.asarray(np.hypot(*offsets.T))


def _round_features(data: Dataset, points: Matrix) -> Matrix:
    """Round plot coordinates to about a pixel, so that the table stays readable."""
    digits = [3 - math.floor(math.log10(span) + 0.5) for span in _get_axis_spans(data)]
    return np.column_stack([points[:, j].round(digits[j]) for j in range(len(data.features))])


def round_point(data: Dataset, x: float, y: float) -> tuple[float, ...]:
    """Round plot coordinates to few enough digits to work with by hand."""
    digits = 2 - np.floor(np.log10(_get_axis_spans(data))).astype(int)
    return round(x, int(digits[0])) + 0.0, round(y, int(digits[1])) + 0.0


def add_points(data: Dataset, points: Matrix, label: int) -> Dataset:
    return add_rows(data, _round_features(data, points), label)


def add_rows(data: Dataset, points: Matrix, label: int) -> Dataset:
    """`label` may be one past the last class, which starts a new one."""
    if len(data.y) + len(points) > MAX_ROWS:
        raise LimitExceededError(f"The data is at the limit of {MAX_ROWS:,} rows.")
    label, classes = min(label, len(data.classes)), data.classes
    if label == len(classes):
        names = (f"class {k}" for k in range(label, 2 * label + 1))
        classes += (next(name for name in names if name not in classes),)
    X = np.vstack([data.X, points])
    weights = None if data.weights is None else np.append(data.weights, np.ones(len(points)))
    y = np.append(data.y, np.full(len(points), label, dtype=np.intp))
    return replace(data, X=X, y=y, classes=classes, weights=weights)


def add_jittered_points(data: Dataset, path: Matrix, label: int) -> Dataset:
    centers = np.repeat(path[::3], POINTS_PER_SPRAY, axis=0)
    noise = np.random.RandomState(len(data.y)).randn(*centers.shape)
    return add_points(data, centers + BRUSH_RADIUS * _get_axis_spans(data) * noise, label)


def erase_points(data: Dataset, path: Matrix) -> Dataset:
    is_kept = np.all([_compute_distances(data, point) > BRUSH_RADIUS for point in path], axis=0)
    return data.select_rows(is_kept)


def find_nearest_row(data: Dataset, point: Vector) -> int | None:
    """Return the index of the row within the brush's radius of `point`, if there is one."""
    distances = _compute_distances(data, point)
    return int(distances.argmin()) if (distances < BRUSH_RADIUS).any() else None


def move_point(data: Dataset, row: int, point: Vector) -> Dataset:
    X = data.X.copy()
    X[row] = _round_features(data, point[None])[0]
    return replace(data, X=X)


def set_cell(data: Dataset, row: int, column: int, value: float) -> Dataset:
    """After the features come the label and the weight. A class or a level is given by index."""
    X, y, weights = data.X.copy(), data.y.copy(), copy.copy(data.weights)
    if category := next((each for each in data.categories if column in each.indices), None):
        X[row, category.indices] = category.encode_levels(np.array([int(value)]))[:, 0]
    elif column < len(data.features):
        X[row, column] = value
    elif column == len(data.features) or weights is None:
        y[row] = value
    else:
        weights[row] = value
    return replace(data, X=X, y=y, weights=weights, fixed_ranges=None)
