"""Edits to the current data: with the drawing tools, and cell by cell."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.weighting import MAX_ROW_WEIGHT
from logit_lab.analysis.slices import get_slice
from logit_lab.analysis.splits import load_split
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_box,
    make_button,
    make_change,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.components.controls import make_text_input, render_options
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_for_input
from logit_lab.datasets.dataset import EMPTY_PLANE, Dataset
from logit_lab.datasets.editing import (
    add_jittered_points,
    add_points,
    add_rows,
    erase_points,
    find_nearest_row,
    move_point,
    set_cell,
)
from logit_lab.formatting import abbreviate_names, quote_text
from logit_lab.limits import InputError
from logit_lab.protocol.operations import DeleteRow, EditCell, Gesture, RunAction
from logit_lab.settings.codecs import Codec, IntegerCodec, RealCodec
from logit_lab.settings.schema import COORDINATE, Settings, SettingsPatch, parse_setting

EDITOR_PAGE_SIZE, MAX_EDITOR_CELLS = 50, 1_000


def is_drawable(data: Dataset) -> bool:
    """Whether a point of the plot is a whole row."""
    return not (data.is_wide or data.categories)


def _get_page_size(data: Dataset) -> int:
    return max(1, min(EDITOR_PAGE_SIZE, MAX_EDITOR_CELLS // len(data.features)))


def _replace_dataset(settings: Settings, data: Dataset, begins_edit: bool = True) -> dict[str, Any]:
    """An edited upload is still an upload, and so stays out of links."""
    previous = load_split(settings.data).dataset if begins_edit else settings.view.previous_data
    is_standardized = load_split(settings.data).is_standardized(settings.model)
    if settings.data.source == "upload":
        return {
            "upload": data,
            "previous_data": previous,
            "pinned_runs": settings.view.pinned_runs
            if len(data.classes) == len(load_split(settings.data).dataset.classes)
            else (),
        }
    return {
        "source": "drawn",
        "previous_data": previous,
        "drawing": replace(data, title=EMPTY_PLANE.title),
        "standardize": is_standardized,
        "zoom": settings.view.zoom,
    }


def apply_tool(settings: Settings, gesture: Gesture) -> SettingsPatch:
    view, path, data = settings.view, np.array(gesture.path), load_split(settings.data).dataset
    if not is_drawable(data):
        return {}
    data = replace(data, fixed_ranges=data.feature_ranges)
    row = find_nearest_row(data, path[0]) if gesture.is_first else view.selected_row
    if view.tool == "add" and gesture.is_first:
        data = add_points(data, path[:1], view.brush_class)
    elif view.tool == "spray" and (gesture.is_first or gesture.is_live):
        data = add_jittered_points(data, path, view.brush_class)
    elif view.tool == "erase":
        data = erase_points(data, path)
    elif view.tool == "move" and row is not None and row < len(data.y):
        # A press only selects the point, so that a click does not move it under the pointer.
        if gesture.is_first and len(path) == 1:
            return {"selected_row": row, "previous_data": load_split(settings.data).dataset}
        data = move_point(data, row, path[-1])
    else:
        return {"selected_row": None}
    return _replace_dataset(settings, data, gesture.is_first) | {
        "selected_row": row if view.tool == "move" and gesture.is_live else None
    }


def edit_table(settings: Settings, operation: EditCell | DeleteRow) -> SettingsPatch:
    data = load_split(settings.data).dataset
    if operation.row >= len(data.y):
        raise InputError(f"There is no row {operation.row + 1:,} any more.")
    if isinstance(operation, DeleteRow):
        return _replace_dataset(settings, data.select_rows(np.arange(len(data.y)) != operation.row))
    n, column = len(data.features), operation.column
    codec: Codec = COORDINATE if column < n else IntegerCodec(0, len(data.classes) - 1)
    if category := next((each for each in data.categories if column in each.indices), None):
        codec = IntegerCodec(0, len(category.levels) - 1)
    elif column > n and data.weights is not None:
        codec = RealCodec(1e-12, MAX_ROW_WEIGHT)
    column_name = (*data.features, data.label, data.weight_name)[min(column, n + 1)]
    value = parse_setting(
        codec, operation.value, f"{quote_text(column_name)} in row {operation.row + 1:,}"
    )
    return _replace_dataset(settings, set_cell(data, operation.row, operation.column, value))


def add_row(settings: Settings) -> SettingsPatch:
    """Add a point at the center of the plot, or else the slice's example, and show its row."""
    split = load_split(settings.data)
    data, page_size = split.dataset, _get_page_size(split.dataset)
    if is_drawable(data):
        data = add_points(data, np.reshape(data.get_axis_limits(), (1, 2, 2)).mean(axis=2), 0)
    else:
        data = add_rows(data, get_slice(split, settings.view).values[None], 0)
    return _replace_dataset(settings, data) | {
        "editor_row": 1 + (len(data.y) - 1) // page_size * page_size
    }


def _render_cell(
    name: str, operation: EditCell, value: float, options: Mapping[int, str]
) -> Content:
    attributes = (
        t'aria-label="{name}, row {operation.row + 1}" {format_operation_attribute(operation)}'
    )
    if options:
        return t"<select {attributes}>{render_options(options, value)}</select>"
    return t'<input type="text" value="{format_for_input(value)}" {attributes}>'


def build_cell_editor(data: Dataset, first_row: int) -> list[OptionalBlock]:
    start = max(0, min(first_row, len(data.y)) - 1)
    page = data.select_rows(slice(start, start + _get_page_size(data)))
    end, n = start + len(page.y), len(data.features)
    columns: list[tuple[str, int, np.ndarray, Sequence[str]]] = [
        (name, j, category.decode_levels(page.X), category.levels)
        if category
        else (name, j, page.X[:, j], ())
        for name, j, category in data.list_columns()
    ]
    columns.append((data.label, n, page.y, data.classes))
    if page.weights is not None:
        columns.append((data.weight_name, n + 1, page.weights, ()))
    names, cells = abbreviate_names([name for name, *_ in columns], 14), []
    for name, (_, j, values, choices) in zip(names, columns, strict=True):
        options = dict(enumerate(abbreviate_names(choices, 14)))
        cells.append(
            [
                _render_cell(name, EditCell(i, j), value, options)
                for i, value in enumerate(values.tolist(), start)
            ]
        )
    rows = [
        make_table_row(
            [
                f"{i + 1:,}",
                *row,
                make_button("✕", DeleteRow(i), "plain", name=f"Delete row {i + 1}"),
            ]
        )
        for i, row in enumerate(zip(*cells, strict=True), start)
    ]
    previous = make_change(editor_row=max(1, start + 1 - _get_page_size(data)))
    buttons = [
        make_button("‹", previous, name="Earlier rows", is_enabled=start > 0),
        make_button(
            "›", make_change(editor_row=end + 1), name="Later rows", is_enabled=end < len(data.y)
        ),
        make_button("Add a row", RunAction("add_row")),
    ]
    return [
        make_text(make_table(["row", *names, ""], rows), "grows editor", "editor"),
        make_box("row", make_text_input("editor_row", str(start + 1)), make_text(buttons, "row")),
    ]
