"""The main picture of a model. Beyond two features it is a slice, or the rows' scores."""

from collections.abc import Sequence

import numpy as np

import core
from core.arrays import FloatArray, Vector
from core.categories import Category
from core.features import FeatureTransform
from core.scores import compute_log_odds
from logit_lab.analysis.slices import Slice, get_plotted_terms, get_value_stops
from logit_lab.components.blocks import OptionalBlock, make_box, make_collapsible, make_text
from logit_lab.components.controls import bind_to_item, make_radios, make_select, make_slider
from logit_lab.components.numbers import format_significant
from logit_lab.components.parts import tag_part
from logit_lab.figures.data_plot import build_data_plot
from logit_lab.figures.layers import make_marker, make_markers
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import PlotlySpec
from logit_lab.figures.score_plot import build_score_plot
from logit_lab.formatting import abbreviate_names, format_list, truncate_text
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block, GestureSpec
from logit_lab.protocol.layers import Layer, ModelSpec
from logit_lab.settings.schema import ViewSettings

PICTURES = {"slice": "Slice", "scores": "Scores"}
MAX_STATED_VALUES = 6


def build_model_picture(
    plane: Slice,
    view: ViewSettings,
    features: FeatureTransform,
    W: FloatArray,
    below: Sequence[Layer | None] = (),
    above: Sequence[Layer | None] = (),
    *,
    model: ModelSpec | None = None,
    legend: Sequence[PlotlySpec] = (),
    gestures: Sequence[GestureSpec] = (),
    marks_example: bool = False,
) -> list[OptionalBlock]:
    """`W` is one matrix, or one for each frame. `model` is its spec, if the caller has one."""
    split, data = plane.split, plane.split.dataset
    model = model or make_model_spec(features, W, plane=plane)
    if view.picture == "scores" and data.is_wide:
        focus = split.get_focus_class(view.focus_class)
        scores = W.reshape(-1, *W.shape[-2:])[-1] @ get_plotted_terms(split, features).T
        marker = _mark_example(plane, features, W, focus) if marks_example else []
        return [_build_bar(plane, view), build_score_plot(plane, model, scores, focus, marker)]
    if marks_example and data.is_wide:
        above = [*above, make_marker(plane.values[list(plane.axes)], "ink", 8, "diamond")]
    plot = build_data_plot(
        plane.plotted, view, model, below, above, legend=legend, gestures=gestures
    )
    if not data.is_wide:
        return [plot]
    return [_build_bar(plane, view), plot, make_text(describe_slice(plane), "quiet", part="slice")]


def _mark_example(
    plane: Slice, features: FeatureTransform, W: FloatArray, focus: int
) -> list[Layer]:
    Z = (W.reshape(-1, *W.shape[-2:]) @ features.transform(plane.values[None]))[:, :, 0].T
    z = compute_log_odds(Z, focus)
    x, y = (Frames(each) if W.ndim == 3 else each for each in (z, core.sigmoid(z)))
    return [make_markers(x, y, "ink", 10, "diamond", part="example")]


def _build_bar(plane: Slice, view: ViewSettings) -> Block:
    names = dict(enumerate(abbreviate_names(plane.split.dataset.features, 30)))
    pickers = [
        bind_to_item(make_select("plot_axes", plane.axes[index], names, label), index, plane.axes)
        for index, label in enumerate(("Across", "Up"))
    ]
    is_slice = view.picture == "slice"
    return tag_part(
        "tabs", make_box("row", make_radios("picture", view.picture, PICTURES), *pickers * is_slice)
    )


def describe_slice(plane: Slice) -> str:
    data, facts = plane.split.dataset, []
    for name, j, category in data.list_columns():
        if category and not set(category.indices) <= set(plane.axes):
            is_on_axis = set(category.indices) & set(plane.axes)
            level = category.levels[category.decode_levels(plane.fixed_values[None])[0]]
            facts.append(
                f"{truncate_text(name, 20)} {'otherwise' if is_on_axis else '='} "
                f"{truncate_text(level, 20)}"
            )
        elif not category and j not in plane.axes:
            facts.append(f"{truncate_text(name, 20)} = {format_significant(plane.values[j], 6)}")
    where = f" at {format_list(facts, MAX_STATED_VALUES)}" if facts else ""
    return f"The shading is a slice{where}. Each point is marked right or wrong by the whole model."


def build_value_controls(plane: Slice, includes_axes: bool = False) -> list[Block]:
    """A slider for each number, and a select for each category."""
    data, values = plane.split.dataset, plane.values.tolist()
    controls: list[Block] = []
    columns = data.list_columns()
    for label, (_, j, category) in zip(
        abbreviate_names([name for name, *_ in columns], 22), columns, strict=True
    ):
        if category:
            controls.append(_build_level_select(category, label, plane.values))
        elif includes_axes or j not in plane.axes:
            slider = make_slider("feature_values", values[j], get_value_stops(data)[j], label=label)
            controls.append(bind_to_item(slider, j, values))
    return controls


def _build_level_select(category: Category, label: str, values: Vector) -> Block:
    (code,), level_count = category.decode_levels(values[None]), len(category.levels)
    encodings = category.encode_levels(np.arange(level_count)).T.astype(int).tolist()
    keys = [",".join(map(str, each)) for each in encodings]
    select = make_select(
        "feature_values",
        keys[code],
        dict(zip(keys, abbreviate_names(category.levels, 24), strict=True)),
        label,
    )
    return bind_to_item(select, category.start, values.tolist(), level_count - 1)


def build_slice_settings(plane: Slice) -> OptionalBlock:
    if not plane.split.dataset.is_wide:
        return None
    return make_collapsible("Move the slice", *build_value_controls(plane))
