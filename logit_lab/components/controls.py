"""Controls. Each changes one setting, whose declaration gives its label."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Vector
from logit_lab.components.markup import Content, render_html
from logit_lab.components.numbers import format_for_input
from logit_lab.protocol.blocks import Choice, Control, Slider, TextInput, Toggle
from logit_lab.protocol.operations import ChangeSetting
from logit_lab.settings.schema import SPECS


def make_even_stops(low: float, high: float, step: float) -> Vector:
    return np.asarray(np.linspace(low, high, round((high - low) / step) + 1).round(10) + 0.0)


def _get_common_fields(
    name: str, value: str, label: str = "", hint: str = "", caption: Content = None
) -> tuple[str, ChangeSetting, str, str, str, str]:
    label = label or SPECS[name].label
    caption_html = render_html(label if caption is None else caption).html
    return name, ChangeSetting(name, label), label, caption_html, value, hint


def make_text_input(
    name: str, value: str, label: str = "", hint: str = "", *, is_live: bool = False
) -> TextInput:
    return TextInput(*_get_common_fields(name, value, label, hint), is_live)


def make_toggle(name: str, is_on: bool, hint: str = "", label: str = "") -> Toggle:
    return Toggle(*_get_common_fields(name, str(int(is_on)), label, hint))


def make_slider(
    name: str,
    value: float,
    stops: ArrayLike,
    hint: str = "",
    *,
    label: str = "",
    caption: Content = None,
    is_live: bool = True,
) -> Slider:
    """A slider over `stops`, with a text box for any other value."""
    common = _get_common_fields(name, format_for_input(value), label, hint, caption)
    return Slider(*common, np.asarray(stops, dtype=float), is_live)


def bind_to_item[T: Control](
    control: T, index: int, items: Sequence[float], item_count: int = 1
) -> T:
    """Make `control` change one item of a setting that is a list, or `item_count` in a row."""
    operation = ChangeSetting(
        control.id, control.name, "", index, tuple(map(float, items)), item_count
    )
    return msgspec.structs.replace(control, id=f"{control.id}{index}", operation=operation)


def make_item_sliders(
    name: str, labels: Sequence[str], items: Sequence[float], stops: ArrayLike
) -> list[Slider]:
    return [
        bind_to_item(make_slider(name, items[index], stops, label=label), index, items)
        for index, label in enumerate(labels)
    ]


def render_options(options: Mapping[Any, str], selected: object = None) -> Content:
    return [
        t'<option value="{value}"{value == selected and t" selected"}>{text}</option>'
        for value, text in options.items()
    ]


def make_select(name: str, value: object, options: Mapping[Any, str], label: str = "") -> Choice:
    common = _get_common_fields(name, str(value), label)
    select = t'<select aria-label="{common[2]}">{render_options(options)}</select>'
    return Choice(*common, render_html(select).html)


def make_radios(
    name: str,
    value: object,
    options: Mapping[Any, Content],
    css_class: str = "tabs",
    caption: Content = "",
    titles: Mapping[Any, str] | None = None,
) -> Choice:
    """`titles` names the options that are only pictures."""
    items = []
    for option, content in options.items():
        title = titles and t' title="{titles[option]}" aria-label="{titles[option]}"'
        items.append(t'<label><input type="radio" value="{option}"{title}>{content}</label>')
    group = t'<div role="radiogroup" aria-label="{SPECS[name].label}">{items}</div>'
    return Choice(
        *_get_common_fields(name, str(value), caption=caption), render_html(group).html, css_class
    )
