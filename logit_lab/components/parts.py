"""The named parts of a page, which a stage can hide. Their names are stored in users' scenes.

A part is a block, a layer, a legend entry (by its `meta`), or a <p> or <div> with `data-part`.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from logit_lab.components.blocks import OptionalBlock, format_operation_attribute
from logit_lab.components.markup import render_html
from logit_lab.protocol.base import Part
from logit_lab.protocol.blocks import Block, Box, Collapsible, Plot, Text
from logit_lab.protocol.operations import TogglePart

INLINE_PART = re.compile(r'<(p|div|tr) data-part="([\w-]+)"([^>]*>.*?</\1>)', re.DOTALL)
# What is hidden with another part, as it would give that one away.
DEPENDENT_PARTS = {"model": ("errors",), "errors": ("test-errors",), "test": ("test-errors",)}
SLOT = re.compile(r"<[^<>]* data-slot[ >]")


def tag_part[T: Part](name: str, record: T) -> T:
    return replace(record, part=name)


def tag_parts[T: Part](name: str, *records: T | None) -> list[T]:
    return [tag_part(name, record) for record in records if record]


def list_parts(blocks: Iterable[OptionalBlock]) -> Iterator[str]:
    for block in filter(None, blocks):
        names = [block.part]
        if isinstance(block, Text):
            names += [match[2] for match in INLINE_PART.finditer(block.html)]
        elif isinstance(block, Plot):
            names += [layer.part for layer in block.layers]
        yield from filter(None, names)
        yield from list_parts(getattr(block, "children", ()))


def add_dependent_parts(names: Iterable[str]) -> set[str]:
    return {
        each
        for name in names
        for each in (name, *add_dependent_parts(DEPENDENT_PARTS.get(name, ())))
    }


def remove_parts(block: OptionalBlock, names: Collection[str]) -> OptionalBlock:
    """What is hidden is not sent, so it is in no text alternative or export either."""
    if block is None or block.part in names:
        return None
    if isinstance(block, Box | Collapsible):
        children = [kept for child in block.children if (kept := remove_parts(child, names))]
        return replace(block, children=children) if children else None
    if isinstance(block, Text):
        return _remove_inline_parts(block, names)
    if not isinstance(block, Plot):
        return block
    layers = [layer for layer in block.layers if layer.part not in names]
    traces = [trace for trace in block.figure["data"] if trace.get("meta") not in names]
    return replace(
        block,
        layers=layers,
        figure=block.figure | {"data": traces},
        result_text="",
        probe=None if "model" in names else block.probe,
    )


def _remove_inline_parts(block: Text, names: Collection[str]) -> OptionalBlock:
    html, slots = block.html, list(block.slots)
    for match in reversed(list(INLINE_PART.finditer(html))):
        if match[2] in names:
            first_slot = len(SLOT.findall(html, 0, match.start()))
            del slots[first_slot : first_slot + len(SLOT.findall(match[0]))]
            html = html[: match.start()] + html[match.end() :]
    return replace(block, html=html, slots=slots) if html else None


def make_parts_clickable(block: Block) -> Block:
    """While a stage is edited, a click on a text hides it."""

    def format_attribute(name: str) -> str:
        return render_html(format_operation_attribute(TogglePart(name))).html

    if isinstance(block, Box):
        return replace(block, children=list(map(make_parts_clickable, block.children)))
    if not isinstance(block, Text):
        return block
    html = INLINE_PART.sub(
        lambda match: f'<{match[1]} data-part="{match[2]}" {format_attribute(match[2])}{match[3]}',
        block.html,
    )
    if block.part and html == block.html:
        html = f'<div data-part="{block.part}" {format_attribute(block.part)}>{html}</div>'
    return replace(block, html=html)
