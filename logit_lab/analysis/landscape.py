"""The cost over a plane through the space of weights."""

import math
from dataclasses import dataclass

import numpy as np

from core import Run, Status
from core.arrays import FloatArray, Matrix, Vector
from core.problem import Problem
from logit_lab.analysis.cache import cached
from logit_lab.analysis.resources import check_resource_limits
from logit_lab.analysis.training import TrainingRun
from logit_lab.datasets.dataset import AxisLimits


def make_grid(limits: AxisLimits, side: int) -> Matrix:
    """Return (side², 2) points, row by row from the top."""
    left, right, bottom, top = limits
    x, y = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
    return np.column_stack([x.ravel(), y.ravel()])


@dataclass(frozen=True, eq=False)
class CostGrid:
    limits: AxisLimits
    costs: Vector  # at the points of `make_grid`

    @property
    def side(self) -> int:
        return math.isqrt(len(self.costs))


@dataclass(frozen=True, eq=False)
class WeightPlane:
    """Two elements of W vary, and the others keep the anchor's values."""

    anchor: Matrix
    indices: tuple[int, int]  # into W, flattened
    is_at_optimum: bool  # whether the anchor is the optimum, and not the run's last step

    def project_weights(self, W: FloatArray) -> FloatArray:
        return W.reshape(*W.shape[:-2], -1)[..., self.indices]

    def get_weights(self, points: FloatArray) -> FloatArray:
        """Return W at each point. With K classes the other rows move to keep the sum at zero."""
        directions = np.zeros((2, self.anchor.size))
        directions[(0, 1), self.indices] = 1
        directions = directions.reshape(2, *self.anchor.shape)
        if len(self.anchor) > 1:
            directions -= directions.mean(axis=1, keepdims=True)
        offsets = points - self.project_weights(self.anchor)
        amounts = offsets @ np.linalg.inv(self.project_weights(directions))
        return self.anchor + np.tensordot(amounts, directions, 1)


def choose_plane(run: Run, requested_indices: tuple[int, ...]) -> WeightPlane:
    optimum = run.problem.optimum
    is_at_optimum = optimum.status is Status.CONVERGED
    anchor = optimum.training_W if is_at_optimum else run.history[-1]
    first, second = (j % anchor.size for j in requested_indices)
    return WeightPlane(anchor, (first, (second + (first == second)) % anchor.size), is_at_optimum)


def compute_landscape(source: TrainingRun, plane: WeightPlane, paths: list[FloatArray]) -> CostGrid:
    """The grid covers `paths`, of which the first is the run's own."""
    per_point = source.split.get_size(
        source.split.get_terms(source.model)
    ).estimate_gradient_operations()
    side = int(np.clip(math.sqrt(2e9 / per_point), 21, 61))
    operation_count = (side**2 + len(source.run.frames)) * per_point
    check_resource_limits(operation_count, 0, "Lower the run length, the degree or the size.")
    limits = _choose_limits(source.run, plane, paths)
    anchor = plane.anchor if plane.anchor.size > 2 else np.zeros_like(plane.anchor)
    return _evaluate_grid(source.run.problem, anchor.tobytes(), plane.indices, limits, side)


@cached
def _evaluate_grid(
    problem: Problem, anchor: bytes, indices: tuple[int, int], limits: AxisLimits, side: int
) -> CostGrid:
    plane = WeightPlane(np.frombuffer(anchor).reshape(problem.objective.shape), indices, False)
    return CostGrid(limits, problem.objective.cost(plane.get_weights(make_grid(limits, side))))


def _choose_limits(run: Run, plane: WeightPlane, paths: list[FloatArray]) -> AxisLimits:
    """Return round limits around the start, the optimum and the paths, unless those diverge."""
    anchors = [np.zeros(2), paths[0][0]] + [
        plane.project_weights(plane.anchor)
    ] * plane.is_at_optimum
    bound = np.abs(anchors).max() * 2.5 if plane.is_at_optimum else 0
    if run.status is not Status.DIVERGED:
        bound = max(bound, np.abs(paths[0]).max())
    points = np.vstack([*anchors, *paths]).clip(-(bound or 10), bound or 10)
    spans = np.maximum(np.ptp(points, axis=0), np.ptp(points, axis=0).max() / 4 or 1)
    unit = 2 ** np.floor(np.log2(spans / 4))
    low = np.floor((points.min(axis=0) - 0.3 * spans) / unit) * unit
    high = np.ceil((points.max(axis=0) + 0.3 * spans) / unit) * unit
    return float(low[0]), float(high[0]), float(low[1]), float(high[1])
