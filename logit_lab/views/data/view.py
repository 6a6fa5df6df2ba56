"""The current data with its best fit, and the tools to draw on it."""

from collections.abc import Sequence

import numpy as np

from core import Model
from core.validation import MAX_CLASSES
from logit_lab.analysis.problems import (
    get_optimal_model,
    get_problem,
    omit_worst_row,
    replace_dataset,
)
from logit_lab.analysis.slices import get_slice
from logit_lab.analysis.splits import load_split
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_button,
    make_change,
    make_collapsible,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.controls import make_radios, make_toggle
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.components.palette import make_swatch
from logit_lab.components.parts import tag_part, tag_parts
from logit_lab.datasets.catalog import CATALOG, BundledData, GeneratedData
from logit_lab.datasets.dataset import EMPTY_PLANE, Dataset
from logit_lab.figures.data_plot import build_data_plot, make_outline
from logit_lab.figures.model_spec import make_model_spec
from logit_lab.figures.plots import make_legend_entry
from logit_lab.formatting import abbreviate_names, format_weight_total, truncate_text
from logit_lab.protocol.blocks import Block, GestureSpec
from logit_lab.protocol.operations import Download, Navigate, RunAction
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.settings.schema import Settings, SettingsPatch
from logit_lab.views.data.editor import add_row, apply_tool, build_cell_editor, is_drawable
from logit_lab.views.data.upload import build_upload_panel
from logit_lab.views.model_picture import build_model_picture, build_slice_settings
from logit_lab.views.page import Page, PageContext, View
from logit_lab.views.readouts import build_collinearity_note
from logit_lab.views.run_status import build_optimum_warning, build_status_line
from logit_lab.views.shared_controls import (
    build_data_picker,
    build_data_settings,
    build_feature_controls,
    build_penalty_control,
)

TOOLS = {"look": "Look", "add": "Add", "spray": "Spray", "move": "Move", "erase": "Erase"}
PREVIEW_ROW_COUNT = 5
GHOST_COLOR = "#8a90a3"


def build_view(settings: Settings, context: PageContext) -> View:
    split, view = load_split(settings.data), settings.view
    previous = view.previous_data and replace_dataset(split, view.previous_data)
    if view.omit_worst and len(split.class_names) > 1:
        previous, split = split, omit_worst_row(split, get_problem(split, settings.model))
    model = get_optimal_model(split, settings.model) if len(split.class_names) > 1 else None
    ghost = (
        get_optimal_model(previous, settings.model)
        if previous and len(previous.class_names) > 1
        else None
    )
    plane, can_draw = get_slice(split, view), is_drawable(split.dataset)
    tool = view.tool if can_draw else "look"
    gestures = [GestureSpec("draw")] * (tool != "look")
    picture: list[OptionalBlock] = [build_data_plot(plane.plotted, view, None, gestures=gestures)]
    if model:
        outlines = (
            [make_outline(make_model_spec(ghost.features, ghost.W, plane=plane), GHOST_COLOR, 3)]
            if ghost
            else []
        )
        legend = [make_legend_entry("before", GHOST_COLOR)] * bool(ghost)
        picture = build_model_picture(
            plane, view, model.features, model.W, outlines, legend=legend, gestures=gestures
        )
    buttons = [
        make_button("Watch it train", Navigate(HOME_PAGE, autoplay=True), "primary"),
        make_button("Download CSV", Download("data")),
    ]
    is_editing = view.editor_row is not None
    toggle_editor = make_button(
        "Close the table" if is_editing else "Edit exact values",
        make_change(editor_row=None if is_editing else 1),
    )
    details: list[OptionalBlock] = [
        build_data_picker(settings.data, shows_names=True),
        build_collinearity_note(split, model.problem) if model else None,
        _build_preview(split.dataset, CATALOG.get(settings.data.source)),
        build_data_settings(settings.data),
        build_slice_settings(plane),
        make_collapsible(
            "Model",
            build_penalty_control(split, settings.model),
            *build_feature_controls(split, settings.model),
            make_toggle("omit_worst", view.omit_worst, "On this page only"),
        ),
    ]
    return View(
        top=tag_part(
            "tabs",
            make_box(
                "row",
                make_radios("tool", view.tool, TOOLS) if can_draw else None,
                make_text([make_button("Empty plane", RunAction("clear")), toggle_editor], "row"),
            ),
        ),
        controls=build_upload_panel(context, is_plotted=settings.data.source == "upload"),
        main=[
            _build_brush_picker(split.dataset, view.brush_class)
            if tool in ("add", "spray")
            else None,
            *picture,
        ],
        side=[
            make_text(buttons, "row", part="buttons"),
            *(
                build_cell_editor(load_split(settings.data).dataset, view.editor_row)
                if view.editor_row
                else tag_parts("details", *details)
            ),
        ],
        footer=_build_status(model, can_draw),
        layout="wide-controls",
        cost=model.cost if model else None,
    )


def _render_swatches(classes: Sequence[str]) -> list[Content]:
    return [make_swatch(k, name) for k, name in enumerate(abbreviate_names(classes, 18))]


def _build_brush_picker(data: Dataset, brush_class: int) -> Block:
    options = dict(enumerate(_render_swatches([*data.classes, "new class"][:MAX_CLASSES])))
    return make_radios("brush_class", min(brush_class, len(data.classes)), options)


def _build_preview(data: Dataset, entry: GeneratedData | BundledData | None) -> Block:
    swatches, head = _render_swatches(data.classes), data.select_rows(slice(PREVIEW_ROW_COUNT))
    columns = [
        [truncate_text(category.levels[code], 12) for code in category.decode_levels(head.X)]
        if category
        else [format_significant(value, 8) for value in head.X[:, j]]
        for _, j, category in data.list_columns()
    ]
    rows = [
        make_table_row([swatches[k], *cells]) for k, *cells in zip(head.y, *columns, strict=True)
    ]
    counts = np.bincount(data.y, data.weights, len(data.classes))
    sizes = [
        t"{swatch}: {format_weight_total(count)} &nbsp;"
        for swatch, count in zip(swatches, counts.tolist(), strict=True)
    ]
    credit = (
        isinstance(entry, BundledData)
        and entry.credit
        and t'<p>{entry.description}</p><p class="quiet">{entry.credit}</p>'
    )
    table = rows and make_table(
        abbreviate_names([data.label, *(name for name, *_ in data.list_columns())], 12), rows
    )
    return make_text(t"{credit}<p>{sizes}</p>{table}", "stack")


def _build_status(model: Model | None, can_draw: bool) -> Block:
    if model is None:
        return make_text("Choose Add or Spray, and draw points of two classes.", "status")
    headline = (
        f"The best fit costs {format_number(model.cost)} and gets {model.accuracy:.1%} right."
    )
    return build_optimum_warning(model.problem) or build_status_line(
        model.status, headline, "Choose Move, and pull one point across the plane." * can_draw
    )


def _clear_plane(_: Settings) -> SettingsPatch:
    return {
        "source": "drawn",
        "drawing": EMPTY_PLANE,
        "tool": "add",
        "brush_class": 0,
        "standardize": None,
        "zoom": (),
    }


PAGE = Page(
    "data",
    title="Your data",
    build=build_view,
    gestures={"draw": apply_tool},
    actions={"clear": _clear_plane, "add_row": add_row},
    is_lesson=False,
)
