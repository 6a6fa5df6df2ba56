"""The panel that takes a file or pasted cells, and says how they were read."""

import json
from collections.abc import Mapping
from typing import Any

from logit_lab.analysis.files import FileReading, SourceFile, read_source_file
from logit_lab.components.blocks import (
    OptionalBlock,
    make_box,
    make_button,
    make_collapsible,
    make_dialog,
    make_table,
    make_table_row,
    make_text,
)
from logit_lab.formatting import truncate_text
from logit_lab.limits import MAX_FILE_BYTES
from logit_lab.protocol.blocks import Block, FileInput
from logit_lab.protocol.operations import ChangeFileOption, DismissFile, OpenTable, ShowDialog
from logit_lab.readers.cells import format_cell
from logit_lab.readers.options import DECIMAL_MARKS, QUOTE_STYLES, SEPARATORS, AmbiguousFileError
from logit_lab.views.data.columns import build_column_pickers, list_names, make_file_picker
from logit_lab.views.page import PageContext, Workspace

ENCODING_CHOICES = (
    "utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman", "shift-jis",
    "gb18030", "big5", "euc-kr",
)  # fmt: skip
PREVIEW_SHAPE = 20, 50


def build_upload_panel(context: PageContext, is_plotted: bool) -> list[OptionalBlock]:
    """`is_plotted` says whether the plot shows the upload."""
    source, rejected = context.workspace.source, context.workspace.rejected_source
    blocks: list[OptionalBlock] = [
        FileInput("Drop a table here: CSV, text or a workbook", OpenTable(), MAX_FILE_BYTES),
        make_text(make_button("Or paste cells", ShowDialog("paste")), "stack"),
    ]
    if rejected:
        box_id = (
            "file" if source and rejected.file is source.file else "rejected"
        )  # keeps it unfolded
        blocks.append(make_box("stack rejected", *_build_rejection(rejected), id=box_id))
    if source and is_plotted and not (rejected and rejected.file is source.file):
        summary = _build_file_summary(source, context.workspace.is_edited)
        blocks.append(
            make_collapsible("The plotted file", *summary)
            if rejected
            else make_box("stack", *summary, id="file")
        )
    elif not rejected:
        blocks.append(make_text(context.privacy_note, "quiet"))
    return blocks


def _build_rejection(source: SourceFile) -> list[OptionalBlock]:
    reading, name = read_source_file(source), truncate_text(source.file.name)
    buttons = []
    if isinstance(error := reading.error, AmbiguousFileError):
        buttons = [
            make_button(text, ChangeFileOption(source.file.key, error.option, json.dumps(value)))
            for text, value in error.choices.items()
        ]
    message = t'<p role="alert"><b>{name}:</b> {str(error)} Your current data is unchanged.</p>'
    dismiss = make_text(make_button("Dismiss", DismissFile()), "stack")
    return [make_text([message, buttons], "stack"), *_build_pickers(source, reading), dismiss]


def _build_file_summary(source: SourceFile, is_edited: bool) -> list[OptionalBlock]:
    reading = read_source_file(source)
    selection = reading.selection
    if not (reading.table and selection):
        return _build_pickers(source, reading)
    lines = [reading.table.format_description(), *selection.notes]
    lines += [str(group) for group in selection.skipped if not group.is_warning]
    lines += ["You have edited the data since."] * is_edited
    return [
        make_text(
            t"<b>{truncate_text(source.file.name)}</b><p>Rows: {str(selection.row_counts)}.</p>"
        ),
        *(
            make_text(str(group), "status separable")
            for group in selection.skipped
            if group.is_warning
        ),
        *_build_pickers(source, reading),
        make_text((t"<p>{line}</p>" for line in lines), "quiet"),
    ]


def _build_pickers(source: SourceFile, reading: FileReading) -> list[OptionalBlock]:
    options, choice, key = source.options, reading.choice, source.file.key

    def make_option_picker(label: str, name: str, choices: Mapping[Any, str]) -> Block:
        return make_file_picker(
            key, label, name, getattr(options, name), {None: "automatic", **choices}
        )

    return [
        *(build_column_pickers(key, reading, choice) if reading.table and choice else ()),
        make_option_picker("Sheet", "sheet", list_names(reading.sheets))
        if len(reading.sheets) > 1
        else None,
        make_collapsible(
            "How to read the file",
            make_option_picker(
                "Separator", "separator", {value: name for name, value in SEPARATORS.items()}
            ),
            make_option_picker(
                "Decimal mark", "decimal", {value: name for name, value in DECIMAL_MARKS.items()}
            ),
            make_option_picker(
                "Header", "header", {0: "none"} | {row: f"row {row}" for row in range(1, 101)}
            ),
            make_option_picker("Row names", "row_names", {True: "yes", False: "no"}),
            make_option_picker("Quotes", "quotes", {style: style for style in QUOTE_STYLES}),
            make_option_picker("Encoding", "encoding", {name: name for name in ENCODING_CHOICES}),
        ),
        make_text(make_button("See the cells as read", ShowDialog("cells")), "stack")
        if reading.table
        else None,
    ]


def build_paste_dialog() -> Block:
    operation = OpenTable(file_name="Pasted cells")
    return make_dialog(
        "Paste cells",
        FileInput("Cells copied from a spreadsheet", operation, MAX_FILE_BYTES, is_text=True),
    )


def build_cells_dialog(workspace: Workspace) -> OptionalBlock:
    source = workspace.rejected_source or workspace.source
    if not source or not (table := (reading := read_source_file(source)).table):
        return None
    row_count, column_count = PREVIEW_SHAPE
    names = list(table.column_indices)[:column_count]
    columns = [table.get_cells(name).select(slice(row_count)).to_list() for name in names]
    rows = [
        make_table_row([number, *(truncate_text(format_cell(cell)) for cell in cells)])
        for number, *cells in zip(table.row_numbers[:row_count].tolist(), *columns, strict=True)
    ]
    skipped = [
        t'<p><b>Skipped: {group.reason}.</b></p><p class="scrolls" tabindex="0">Rows '
        t"{group.format_ranges()}</p>"
        for group in (reading.selection.skipped if reading.selection else table.skipped)
    ]
    preview = make_table(["row in the file", *map(truncate_text, names)], rows)
    return make_dialog("The cells as read", make_text(preview, "tall"), make_text(skipped, "stack"))
