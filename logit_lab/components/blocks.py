"""Builders of blocks, and of the markup that several pages share."""

from collections.abc import Iterable, Sequence
from string.templatelib import Template
from typing import Any

import msgspec
import numpy as np

from logit_lab.components.markup import Content, render_html
from logit_lab.components.numbers import format_significant
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Block, Box, Collapsible, Dialog, Slot, Text, Transport
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import ApplySettings, Operation
from logit_lab.settings.schema import get_codec

type OptionalBlock = Block | None


def make_box(css_class: str, *children: OptionalBlock, id: str = "") -> Box:
    return Box(list(filter(None, children)), css_class, id)


def make_collapsible(title: str, *children: OptionalBlock) -> Collapsible:
    return Collapsible(title, list(filter(None, children)))


def make_dialog(title: str, *children: OptionalBlock) -> Dialog:
    heading = t'<h2>{title}</h2><form method="dialog"><button>Close</button></form>'
    return Dialog(title, [make_text(heading, "row spread"), *filter(None, children)])


def make_text(
    content: Content,
    css_class: str = "",
    id: str = "",
    valid_frame_index: int | None = None,
    **options: Any,
) -> Text:
    markup = render_html(content)
    return Text(markup.html, markup.slots, css_class, id, valid_frame_index, **options)


def make_formula(*lines: Content, part: str = "formula", **named_lines: Content) -> Text:
    """Each of `named_lines` is a part of its own."""
    paragraphs = [t"<p>{line}</p>" for line in lines if line]
    paragraphs += [t'<p data-part="{name}">{line}</p>' for name, line in named_lines.items()]
    return make_text(paragraphs, "formula", part=part)


def make_transport(name: str, timeline: Timeline, speed: int) -> Transport:
    is_integer = timeline.values.dtype.kind == "i"
    labels = [
        f"{v:,}" if is_integer else format_significant(v, 6) for v in timeline.values.tolist()
    ]
    return Transport(name, speed, labels, part="player")


def format_operation_attribute(operation: Operation) -> Template:
    """An attribute that makes a click on its element, or a change of it, send `operation`."""
    return t'data-operation="{msgspec.json.encode(operation).decode()}"'


def make_change(**values: object) -> ApplySettings:
    return ApplySettings({name: get_codec(name).format(value) for name, value in values.items()})


def make_button(
    label: Content,
    operation: Operation,
    css_class: str = "",
    *,
    name: str = "",
    shortcut: str = "",
    is_enabled: bool = True,
) -> Template:
    """`name` is the accessible name of a `label` that is only a symbol."""
    attributes = [
        format_operation_attribute(operation),
        not is_enabled and t" disabled",
        name and t' aria-label="{name}"',
        shortcut and t' aria-keyshortcuts="{shortcut}"',
        (name or shortcut) and t' title="{name or label}{shortcut and f" ({shortcut.title()})"}"',
    ]
    return t'<button type="button" class="{css_class}" {attributes}>{label}</button>'


def make_local_button(label: str, action: str, css_class: str = "") -> Template:
    """A button whose `action` runs in the browser."""
    return (
        t'<button type="button" class="{css_class}" data-local-action="{action}">{label}</button>'
    )


def make_tiles(**tiles: tuple[str, Content]) -> Text:
    """Each is a title and a value, by the name of its part."""
    items = (
        t'<div data-part="{name.replace("_", "-")}"><small>{title}</small><b>{value}</b></div>'
        for name, (title, value) in tiles.items()
    )
    return make_text(items, "tiles", "tiles")


def make_table_row(cells: Iterable[Content], attributes: Content = None) -> Template:
    first, *others = cells
    return t"<tr {attributes}><th>{first}</th>{[t'<td>{cell}</td>' for cell in others]}</tr>"


def make_table(
    header: Iterable[Content], rows: Iterable[Content], footer: Content = None, css_class: str = ""
) -> Template:
    """`rows` and `footer` come from `make_table_row`."""
    cells = [t"<th>{cell}</th>" if cell else t"<td></td>" for cell in header]
    return (
        t'<div class="scrolls {css_class}" tabindex="0"><table><thead><tr>{cells}</tr></thead>'
        t"<tbody>{list(rows)}</tbody><tfoot>{footer}</tfoot></table></div>"
    )


def make_matrix(
    names: Sequence[Content], cells: Sequence[Sequence[Content]], corner: str = ""
) -> Template:
    rows = (make_table_row([name, *row]) for name, row in zip(names, cells, strict=True))
    return make_table([corner and t"<small>{corner}</small>", *names], rows, css_class="matrix")


def make_heat_cell(content: Content, fraction: float | Frames, is_good: bool = True) -> Template:
    """A cell that is shaded by a fraction from 0 to 1."""
    shading = (
        Slot(fraction) if isinstance(fraction, Frames) else t'style="--fraction: {fraction:.3f}"'
    )
    return t'<span class="heat{not is_good and " bad"}" {shading}>{content}</span>'


def make_bar(fraction: float, color: str) -> Template:
    return t'<i class="bar" style="--fraction: {np.nan_to_num(fraction):.4f}; color: {color}"></i>'


def make_signed_bar(fractions: np.ndarray, color: str = "var(--accent)") -> Template:
    """It grows left or right from its middle. `fractions` has one from −1 to 1 for each frame."""
    return t'<i class="bar signed" style="color: {color}" {Slot(Frames(fractions.round(3)))}></i>'


def make_range_bar(starts: np.ndarray, ends: np.ndarray, color: str) -> Template:
    """A signed bar that begins at `starts`, and not at its middle."""
    return (
        t'<span class="range" {Slot(Frames(starts.round(3)))}>{make_signed_bar(ends, color)}</span>'
    )
