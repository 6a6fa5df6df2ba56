"""The data, under a model's probability field and boundary."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

import core
from core.validation import MAX_CLASSES
from logit_lab.analysis.splits import Split, select_plotted_rows
from logit_lab.components.palette import CLASS_COLORS, get_class_style, get_class_symbol
from logit_lab.components.parts import tag_parts
from logit_lab.datasets.dataset import AxisLimits, Dataset
from logit_lab.figures.layers import compute_cache_key, make_horizontal_line, make_label
from logit_lab.figures.plots import (
    PlotlySpec,
    escape_plotly_text,
    make_axis,
    make_figure,
    make_legend_entry,
    make_plot,
)
from logit_lab.formatting import abbreviate_names, format_list, replace_unprintable
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot, ProbeSpec
from logit_lab.protocol.layers import (
    CurvesLayer,
    ErrorsLayer,
    FieldLayer,
    HighlightLayer,
    Layer,
    ModelSpec,
    PointSet,
    PointsLayer,
)
from logit_lab.settings.schema import ViewSettings

PROBABILITY_CONTOURS = core.logit([0.7, 0.9, 0.99]).tolist()
MAX_RINGED_POINTS = 1_500  # with more, a ring around each error would hide the rest


def make_point_set(split: Split) -> PointSet:
    """The plotted rows, labeled by their indices among the model's classes."""
    data, class_indices = select_plotted_rows(split), split.nonempty_class_indices
    x, y = data.get_plot_coordinates().T
    return PointSet(
        x,
        y,
        np.searchsorted(class_indices, data.y).astype(np.uint8),
        split.is_test[split.plotted_row_indices],
        [get_class_style(k) for k in class_indices.tolist()],
        float(np.interp(math.log10(len(x) + 1), [1, 2.3, 3, 4.3], [8, 4.8, 3.4, 1.5])),
        len(x) > MAX_RINGED_POINTS,
    )


def get_class_colors(split: Split) -> list[str]:
    return [CLASS_COLORS[k] for k in split.nonempty_class_indices]


def make_outline(model: ModelSpec, color: str, width: float = 2.2) -> Layer:
    """Another model's boundary or, with one feature, its curves."""
    if any(power for _, power in model.powers):
        return FieldLayer(model, color, width)
    return CurvesLayer(
        model, [None, color] if model.class_count == 2 else [color] * model.class_count, width
    )


def make_highlight(split: Split, rows: np.ndarray, color: str) -> Layer:
    """Rings around rows of the data set: one list of them, or one for each frame."""
    plotted = split.plotted_row_indices
    indices = np.searchsorted(plotted, rows).clip(max=len(plotted) - 1)
    indices = np.where(plotted[indices] == rows, indices, -1)
    return HighlightLayer(
        make_point_set(split), Frames(indices) if rows.ndim == 2 else indices, color
    )


def make_point_layers(split: Split, model: ModelSpec | None) -> list[Layer]:
    """The test rows are a part of their own, so that a stage can reveal them later."""
    points = make_point_set(split)
    layers: list[Layer] = []
    for name, is_test in (("points", False), ("test", True)):
        if not (mask := points.is_hollow == is_test).any():
            continue
        arrays = {key: getattr(points, key)[mask] for key in ("x", "y", "labels", "is_hollow")}
        row_indices = np.flatnonzero(mask) if model and model.rows else None
        subset = (
            points
            if mask.all()
            else msgspec.structs.replace(points, **arrays, row_indices=row_indices)
        )
        key = compute_cache_key(*arrays.values(), split.nonempty_class_indices)
        layers.append(PointsLayer(subset, key, part=name))
        if model:
            layers.append(ErrorsLayer(subset, model, part="test-errors" if is_test else "errors"))
    return layers


def make_class_legend(split: Split) -> list[PlotlySpec]:
    names = abbreviate_names(split.class_names, 22)
    entries = [
        make_legend_entry(escape_plotly_text(name), CLASS_COLORS[k], get_class_symbol(k))
        for k, name in zip(split.nonempty_class_indices.tolist(), names, strict=True)
    ]
    return entries + [
        make_legend_entry("hollow: test", "muted", "square-open", part="test")
    ] * bool(split.is_test.any())


def build_data_plot(
    split: Split,
    view: ViewSettings,
    model: ModelSpec | None,
    below: Sequence[Layer | None] = (),
    above: Sequence[Layer | None] = (),
    *,
    gestures: Sequence[GestureSpec] = (),
    legend: Sequence[PlotlySpec] = (),
    axis_limits: AxisLimits | None = None,
    has_equal_scales: bool = False,
    has_probe: bool = True,
) -> Plot:
    """`below` and `above` are further layers, under the points and over them."""
    data, points, colors = split.dataset, make_point_set(split), get_class_colors(split)
    limits = axis_limits or data.get_axis_limits()
    names = abbreviate_names(split.class_names, 22)
    entries = make_class_legend(split)
    if model:
        entries.append(
            make_legend_entry(
                "misclassified",
                "ink",
                "circle" if points.is_crowded else "circle-open",
                part="errors",
            )
        )
    probe = model and ProbeSpec(
        model, abbreviate_names(data.features, 24), names, colors, view.probe
    )
    sample_note = ""
    if len(points.x) < len(data.y):
        sample_note = f"Drawn: a stratified sample of {len(points.x):,} of {len(data.y):,} rows."
        sample_note += " None is left out of the fit."
    sample_note = f"{sample_note} {split.note}".strip()
    description = (
        f"{data.title}: {len(data.y):,} points by {' and '.join(data.features)}, in the classes "
    )
    description += f"{format_list(names, MAX_CLASSES)}."
    return make_plot(
        "data",
        replace_unprintable(f"{description} {sample_note}"),
        make_figure(
            *_make_axes(data, limits), [*entries, *legend], has_equal_scales, can_zoom=True
        ),
        *tag_parts(
            "model", *(_make_model_layers(model, colors, len(data.features)) if model else ())
        ),
        *below,
        *make_point_layers(split, model),
        *above,
        make_label(limits[0], limits[2], sample_note) if sample_note else None,
        probe=probe if has_probe else None,
        gestures=list(gestures),
        zoom=view.zoom,
        result_text="The model's boundary is drawn." if model else "",
    )


def _make_model_layers(model: ModelSpec, colors: list[str], feature_count: int) -> list[Layer]:
    shaded_class = model.focus if len(colors) > 2 else None
    if feature_count == 2:
        return [FieldLayer(model, "ink", 3, colors, shaded_class, PROBABILITY_CONTOURS)]
    curves = CurvesLayer(model, [*colors] if len(colors) > 2 else [None, "ink"], 3.5)
    return [FieldLayer(model, "ink", 1.5, colors, shaded_class), make_horizontal_line(0.5), curves]


def _make_axes(data: Dataset, limits: AxisLimits) -> tuple[PlotlySpec, PlotlySpec]:
    left, right, bottom, top = limits
    titles = list(map(escape_plotly_text, abbreviate_names(data.features, 40)))
    x = make_axis(titles[0], left, right)
    if len(titles) == 2:
        return x, make_axis(titles[1], bottom, top)
    positive = escape_plotly_text(abbreviate_names(data.classes, 40)[1])
    title = f"p({positive})" if len(data.classes) == 2 else "probability"
    return x, make_axis(title, bottom, top, {p: f"{p:g}" for p in (0, 0.25, 0.5, 0.75, 1)})
