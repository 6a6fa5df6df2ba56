"""Data in a space where a flat boundary separates it: lifted to 3D, or behind two units."""

import msgspec
import numpy as np

from core.model import Model
from logit_lab.analysis.hidden_units import HiddenUnits
from logit_lab.analysis.landscape import make_grid
from logit_lab.analysis.playback import Playback
from logit_lab.analysis.splits import Split
from logit_lab.components.palette import PINNED_RUN_COLORS
from logit_lab.figures.data_plot import build_data_plot, get_class_colors
from logit_lab.figures.layers import make_markers, make_point_label, make_polyline
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import (
    escape_plotly_text,
    make_figure_3d,
    make_plot,
    make_scatter_3d,
    make_surface,
)
from logit_lab.formatting import format_subscript
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import ImageLayer, Layer
from logit_lab.settings.schema import ViewSettings

MAX_LIFTED_POINTS, GRID_SIDE = 1_500, 72
UNIT_COLORS = (PINNED_RUN_COLORS["A"], PINNED_RUN_COLORS["B"])


def build_lifted_plot(split: Split, model: Model) -> Plot:
    """`model` has the terms x₁, x₂ and x₁² + x₂²."""
    data = split.dataset.subsample_rows(MAX_LIFTED_POINTS)
    points, limits = model.features.terms.compute_inputs(data.X).T, split.dataset.get_axis_limits()
    ranges = np.reshape(
        [*limits, points[:, 2].min() - 0.05 * np.ptp(points[:, 2]), points[:, 2].max() + 1e-9],
        (3, 2),
    )
    traces = [
        make_scatter_3d(points[data.y == k], color, 3.5)
        for k, color in enumerate(get_class_colors(split))
    ]
    *w, w_height, b = model.features.report_weights(model.W)[0]
    if w_height:
        grid = make_grid(limits, 15)
        traces.append(
            make_surface(grid, -(grid @ w + b) / w_height, ["#9c95e8", "#9c95e8"])
            | {"meta": "plane", "opacity": 0.6}
        )
    figure = make_figure_3d([*map(escape_plotly_text, data.features), "x₁² + x₂²"], ranges, *traces)
    figure["layout"]["scene"]["camera"]["eye"] = {"x": -1.2, "y": -1.75, "z": 0.2}
    return make_plot("lifted", "Each point, lifted to the height x₁² + x₂².", figure)


def build_units_plot(units: HiddenUnits, view: ViewSettings, playback: Playback) -> Plot:
    """The two lines with their handles, over the probability that the three units give."""
    split, limits = units.split, units.split.dataset.get_axis_limits()
    terms = playback.source.run.problem.features.transform(
        units.compute_outputs(make_grid(limits, GRID_SIDE))
    )
    values = (127 * np.tanh(playback.W[:, 0] @ terms / 2)).round().astype(np.int8)
    first, second = get_class_colors(split)
    field = ImageLayer(Frames(values), GRID_SIDE, limits, (first, second), 0.36, 127, part="model")
    lines: list[Layer] = []
    for index, color in enumerate(UNIT_COLORS):
        start, end = units.handles[2 * index : 2 * index + 2]
        lines += [
            make_polyline([start - 50 * (end - start), end + 50 * (end - start)], color, 3),
            make_markers([start[0], end[0]], [start[1], end[1]], color, 9, is_hollow=True),
            make_point_label(end, f"h{format_subscript(index + 1)}", color),
        ]
    gestures = [
        GestureSpec(f"handle{index}", handle) for index, handle in enumerate(units.handles.tolist())
    ]
    return build_data_plot(split, view, None, [field], lines, gestures=gestures)


def build_output_space_plot(units: HiddenUnits, playback: Playback) -> Plot:
    model = make_model_spec(playback.source.run.problem.features, playback.W)
    plot = build_data_plot(units.output_split, ViewSettings(), model, has_probe=False)
    return msgspec.structs.replace(plot, id="outputs", part="outputs-plot", zoom=None)
