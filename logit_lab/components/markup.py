"""Markup as a type. Only `render_html` makes it, so users' text cannot become markup by mistake."""

from collections.abc import Iterable
from html import escape
from string.templatelib import Template
from typing import NoReturn

from logit_lab.formatting import replace_unprintable
from logit_lab.protocol.blocks import Slot

_CONSTRUCTOR_KEY = object()


class Markup:
    __slots__ = ("html", "slots")

    def __init__(self, key: object, html: str, slots: list[Slot]) -> None:
        if key is not _CONSTRUCTOR_KEY:
            raise TypeError("Markup is made only by render_html.")
        self.html, self.slots = html, slots

    def __format__(self, format_spec: str) -> NoReturn:
        raise TypeError('Markup belongs in a t"…" template, not in an f-string.')


# A str is plain text, and is escaped. None and False are nothing.
type Content = Template | Markup | Slot | str | int | float | Iterable[Content] | None


def render_html(content: Content) -> Markup:
    """The literal parts of a template are markup, and its interpolations are `Content` again."""
    parts: list[str] = []
    slots: list[Slot] = []

    def append(item: Content, format_spec: str = "") -> None:
        if isinstance(item, str):
            parts.append(escape(item if item.isprintable() else replace_unprintable(item)))
        elif isinstance(item, Template):
            for text, interpolation in zip(item.strings, item.interpolations, strict=False):
                parts.append(text)
                append(interpolation.value, interpolation.format_spec)
            parts.append(item.strings[-1])
        elif isinstance(item, Markup):
            parts.append(item.html)
            slots.extend(item.slots)
        elif isinstance(item, Slot):  # inside a tag, as an attribute
            parts.append("data-slot")
            slots.append(item)
        elif isinstance(item, Iterable):
            for each in item:
                append(each)
        elif item is not None and item is not False:
            parts.append(escape(format(item, format_spec)))

    append(content)
    return Markup(_CONSTRUCTOR_KEY, "".join(parts), slots)


def join_content(separator: Content, items: Iterable[Content]) -> Content:
    return [part for item in items for part in (separator, item)][1:]


def make_math(tex: str) -> Template:
    """A formula in TeX, which the frontend typesets."""
    return t'<span data-tex="{tex}"></span>'


def make_fraction(numerator: str, denominator: str) -> Template:
    return make_math(rf"\dfrac{{\text{{{numerator}}}}}{{\text{{{denominator}}}}}")
