"""The cost over two of the weights, with the path of descent across it."""

from collections.abc import Sequence

import numpy as np

from core import Run
from core.arrays import FloatArray, Matrix, Vector
from logit_lab.analysis.landscape import CostGrid, WeightPlane, compute_landscape, make_grid
from logit_lab.analysis.playback import Playback, compute_example_gradients, compute_gradients
from logit_lab.analysis.training import TrainingRun
from logit_lab.components.palette import PINNED_RUN_COLORS, TEST_COLOR
from logit_lab.components.parts import tag_part
from logit_lab.figures.contours import build_contour_layer
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.figures.layers import (
    make_label,
    make_line,
    make_marker,
    make_markers,
    make_point_label,
    make_polyline,
)
from logit_lab.figures.plots import (
    make_axis,
    make_figure,
    make_figure_3d,
    make_plot,
    make_scatter_3d,
    make_surface,
)
from logit_lab.formatting import format_weight_names
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import Layer

MAX_PULL_ELEMENTS = 400_000  # frames × weights × examples


def format_element_names(shape: tuple[int, ...]) -> list[str]:
    """Name each element of a W of this shape, flattened."""
    names = format_weight_names(shape[1] - 1)
    return names if shape[0] == 1 else [f"{n} of class {k}" for k in range(shape[0]) for n in names]


def _project_runs(
    playback: Playback, pinned: Sequence[TrainingRun], plane: WeightPlane
) -> tuple[dict[str, tuple[Run, FloatArray]], CostGrid, list[str]]:
    """Return the runs and paths by name ("" is the current one), the grid, and its axes' names.

    A pinned run is left out unless its weights mean the same as the current run's.
    """
    source = playback.source
    runs = {"": source} | dict(zip(PINNED_RUN_COLORS, pinned, strict=False))
    paths = {
        name: (each.run, plane.project_weights(each.get_weights(playback.steps)))
        for name, each in runs.items()
        if each.run.problem.features is source.run.problem.features
    }
    grid = compute_landscape(source, plane, [path for _, path in paths.values()])
    return paths, grid, [format_element_names(plane.anchor.shape)[j] for j in plane.indices]


def _make_pull_layers(
    playback: Playback, plane: WeightPlane, path: Matrix, spans: Vector
) -> list[Layer]:
    """A ray from the current weights along each example's −(p − y)·x, and their mean as an
    arrow.
    """
    problem = playback.source.run.problem
    pulls = -plane.project_weights(compute_example_gradients(playback))
    pulls *= 0.42 / (np.abs(pulls[0] / spans).max() or 1)
    origins = np.broadcast_to(path[:, None], pulls.shape)
    rays = np.stack([origins, origins + pulls, np.full(pulls.shape, np.nan)], axis=2)
    layers: list[Layer] = []
    for k, color in enumerate(get_class_colors(playback.source.split)):
        x, y = np.moveaxis(rays[:, problem.y == k].reshape(len(path), -1, 2), 2, 0)
        layers.append(make_line(Frames(x), Frames(y), color, 2, opacity=0.8, part="pulls"))
    mean = np.stack([path, path + pulls.mean(axis=1)], axis=2)
    return [
        *layers,
        make_line(
            Frames(mean[:, 0]), Frames(mean[:, 1]), "ink", 3.5, has_arrowhead=True, part="downhill"
        ),
    ]


def build_landscape_plot(
    playback: Playback, pinned: Sequence[TrainingRun], plane: WeightPlane, shows_pulls: bool
) -> Plot:
    paths, grid, names = _project_runs(playback, pinned, plane)
    (_, current), (left, right, bottom, top) = paths.pop(""), grid.limits
    layers: list[Layer] = []
    for name, (_, path) in paths.items():
        x, y, color = Frames(path[:, 0]), Frames(path[:, 1]), PINNED_RUN_COLORS[name]
        layers += [
            make_polyline(path, color, 2, is_trail=True),
            make_markers(x, y, color, 4),
            make_label(x, y, name, color),
        ]
    if plane.is_at_optimum:
        optimum = plane.project_weights(plane.anchor)
        label = make_point_label(optimum, "optimum", offset=(8, -8))
        layers += [
            tag_part("optimum", make_marker(optimum, "ink", 6, "star")),
            tag_part("optimum", label),
        ]
    downhill = -plane.project_weights(compute_gradients(playback))
    lengths = np.hypot(*(downhill / [right - left, top - bottom]).T)[:, None]
    tips = current + np.where(lengths > 1e-7, 0.16 * downhill / lengths.clip(min=1e-7), 0)
    arrows = np.stack([current, tips], axis=2)
    pulls: list[Layer] = [
        make_line(
            Frames(arrows[:, 0]),
            Frames(arrows[:, 1]),
            TEST_COLOR,
            has_arrowhead=True,
            part="downhill",
        )
    ]
    if shows_pulls and playback.W.size * len(playback.source.run.problem.y) <= MAX_PULL_ELEMENTS:
        pulls = _make_pull_layers(playback, plane, current, np.array([right - left, top - bottom]))
    return make_plot(
        "landscape",
        f"Contours of the cost over {' and '.join(names)}, with the path of descent.",
        make_figure(make_axis(names[0], left, right), make_axis(names[1], bottom, top)),
        build_contour_layer(grid),
        *layers,
        make_polyline(current, "ink", 2.5, is_trail=True),
        *pulls,
        make_markers(Frames(current[:, 0]), Frames(current[:, 1])),
        gestures=[GestureSpec("start")],
    )


def build_landscape_3d_plot(
    playback: Playback, pinned: Sequence[TrainingRun], plane: WeightPlane
) -> Plot:
    """Each path is at the height of its true cost, so on a slice it may be above the surface."""
    paths, grid, names = _project_runs(playback, pinned, plane)
    traces = [
        make_surface(
            make_grid(grid.limits, grid.side), grid.costs, ["#6a5fe0", "#b9c6f2", "#e4ecfa"]
        )
    ]
    for name, (run, path) in reversed(paths.items()):
        track = np.column_stack([path, np.interp(playback.steps, run.frames, run.costs)])
        track[((path < grid.limits[::2]) | (path > grid.limits[1::2])).any(axis=1)] = np.nan
        traces.append(
            make_scatter_3d(track[~np.isnan(track[:, 0])], PINNED_RUN_COLORS.get(name, "@ink"))
            | {"meta": "path"}
        )
    ranges = np.reshape(
        [*grid.limits, min(grid.costs.min(), run.costs.min()), grid.costs.max() + 1e-9], (3, 2)
    )
    marker_track = (track - ranges.mean(axis=1)) / np.ptp(ranges, axis=1)
    return make_plot(
        "surface",
        f"The cost as a surface over {' and '.join(names)}, with the path of descent.",
        make_figure_3d([*names, "cost J"], ranges, *traces),
        marker_track=list(marker_track.T),
    )
