"""A model and its data as an SVG that needs no script, for a saved notebook."""

import itertools

import numpy as np

from core import Model
from core.scores import predict_classes
from logit_lab.analysis.landscape import make_grid
from logit_lab.analysis.slices import Slice
from logit_lab.components.markup import render_html
from logit_lab.components.palette import CLASS_COLORS
from logit_lab.figures.data_plot import get_class_colors

WIDTH, HEIGHT, GRID_SIDE, MAX_POINTS = 480, 360, 120, 1_500


def render_still_picture(plane: Slice, model: Model) -> str:
    split = plane.plotted
    data, colors = split.dataset.subsample_rows(MAX_POINTS), get_class_colors(split)
    left, right, bottom, top = limits = split.dataset.get_axis_limits()
    terms = model.features.transform(plane.place_points(make_grid(limits, GRID_SIDE)))
    predictions = predict_classes(model.W @ terms).reshape(GRID_SIDE, GRID_SIDE)
    regions = ["" for _ in colors]
    for row, classes in enumerate(predictions):
        edges = np.flatnonzero(np.diff(classes, prepend=-1, append=-1)).tolist()
        for start, end in itertools.pairwise(edges):
            regions[classes[start]] += f"M{start} {row}H{end}v1H{start}z"
    pixels = (
        (data.get_plot_coordinates() - [left, top]) / [right - left, bottom - top] * [WIDTH, HEIGHT]
    )
    dots = {
        k: "".join(f"M{x:.0f} {y:.0f}h0" for x, y in pixels[data.y == k]) for k in np.unique(data.y)
    }
    fills = [
        t'<path fill="{color}" d="{path}"/>' for color, path in zip(colors, regions, strict=True)
    ]
    return render_html(
        t'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">'
        t'<g transform="scale({WIDTH / GRID_SIDE} {HEIGHT / GRID_SIDE})" opacity="0.25">'
        t"{fills}</g>"
        t'<g stroke-width="7" stroke-linecap="round">'
        t"{[t'<path stroke="{CLASS_COLORS[k]}" d="{path}"/>' for k, path in dots.items()]}</g>"
        t"</svg>"
    ).html
