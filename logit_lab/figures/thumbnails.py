"""Small pictures: a data set as SVG, and one frame of a plot without its axes or text."""

from functools import cache
from string.templatelib import Template

import msgspec
import numpy as np

from logit_lab.analysis.slices import choose_axes
from logit_lab.components.markup import Markup, render_html
from logit_lab.components.palette import CLASS_COLORS
from logit_lab.datasets.catalog import load_thumbnail_dataset
from logit_lab.datasets.dataset import Dataset
from logit_lab.figures.plots import make_figure, make_hidden_axis, make_plot
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.layers import ErrorsLayer, LabelLayer, Layer, LineLayer, ModelSpec

THUMBNAIL_SIDE, MAX_THUMBNAIL_POINTS = 48, 90


def render_data_thumbnail(data: Dataset) -> Template:
    if data.is_wide:
        data = data.subsample_rows(MAX_THUMBNAIL_POINTS).select_features(choose_axes(data, ()))
    (left, right, bottom, top), sample = (
        data.get_axis_limits(),
        data.subsample_rows(MAX_THUMBNAIL_POINTS),
    )
    fractions = (sample.get_plot_coordinates() - [left, top]) / [right - left, bottom - top]
    pixels = (3.5 + (THUMBNAIL_SIDE - 6) * fractions.clip(0, 1)).astype(int)
    paths = []
    for k in range(len(data.classes)):
        coordinates = tuple(pixels[sample.y == k].ravel().tolist())
        dots = "M%d %dh0" * (len(coordinates) // 2) % coordinates
        paths.append(t'<path stroke="{CLASS_COLORS[k]}" d="{dots}"/>')
    style = t'stroke-width="{3.4 if len(pixels) > 20 else 6}" stroke-linecap="round"'
    return (
        t'<svg viewBox="0 0 {THUMBNAIL_SIDE} {THUMBNAIL_SIDE}" {style} aria-hidden="true">'
        t"{paths}</svg>"
    )


@cache
def render_catalog_thumbnail(name: str) -> Markup:
    return render_html(render_data_thumbnail(load_thumbnail_dataset(name)))


def build_plot_thumbnail(plot: Plot, name: str, frame_index: int) -> Plot:
    layout = plot.figure["layout"]
    layers = [
        _select_frame(layer, frame_index)
        for layer in plot.layers
        if not isinstance(layer, LabelLayer | ErrorsLayer)
    ]
    x_axis, y_axis = (make_hidden_axis(*layout[axis]["range"]) for axis in ("xaxis", "yaxis"))
    figure = make_figure(x_axis, y_axis)
    return make_plot(name, plot.description, figure, *layers, is_thumbnail=True)


def _select_frame[T: Layer | ModelSpec](record: T, frame_index: int) -> T:
    changes: dict[str, object] = {}
    if isinstance(record, LineLayer) and record.is_trail:
        x, y = (np.asarray(values)[: frame_index + 1] for values in (record.x, record.y))
        changes = {"is_trail": False, "x": x, "y": y}
    for name, value in msgspec.structs.asdict(record).items():
        if isinstance(value, Frames):
            changes[name] = np.atleast_1d(value.values[frame_index]).copy()
        elif isinstance(value, ModelSpec):
            changes[name] = _select_frame(value, frame_index)
    return msgspec.structs.replace(record, **changes)
