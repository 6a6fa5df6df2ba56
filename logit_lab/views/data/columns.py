"""The choice of an upload's columns: features, categories, the label, weights and missing
values.
"""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from core.categories import MAX_LEVELS, Category, split_for_sorting
from logit_lab.analysis.files import FileReading
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_box,
    make_button,
    make_collapsible,
    make_text,
)
from logit_lab.components.controls import render_options
from logit_lab.components.markup import Content, render_html
from logit_lab.formatting import abbreviate_names
from logit_lab.limits import MAX_FEATURES
from logit_lab.protocol.blocks import Block, Choice, TextInput, Toggle
from logit_lab.protocol.operations import ChangeFileOption
from logit_lab.readers.guess import ColumnProfile
from logit_lab.readers.selection import ColumnChoice

MAX_LISTED_LABELS = 200


def make_file_picker(
    file_key: str, label: str, name: str, value: object, choices: Mapping[Any, str]
) -> Block:
    encoded = {json.dumps(each): text for each, text in choices.items()}
    select = render_html(t'<select aria-label="{label}">{render_options(encoded)}</select>')
    return Choice(
        name,
        ChangeFileOption(file_key, name),
        label,
        render_html(label).html,
        json.dumps(value),
        "",
        select.html,
    )


def list_names(names: Sequence[str]) -> dict[str | None, str]:
    return dict(zip(names, abbreviate_names(names, 30), strict=True))


def build_column_pickers(
    key: str, reading: FileReading, choice: ColumnChoice
) -> list[OptionalBlock]:
    make_picker = partial(make_file_picker, key)
    usable = list_names(
        [
            each.name
            for each in reading.profiles
            if not each.obstacle or each.name in choice.features
        ]
    )
    numeric = list_names([each.name for each in reading.profiles if each.values is not None])
    labels = list_names(reading.labels[:MAX_LISTED_LABELS])
    first, second = (*choice.features, None)[:2]
    pair = [
        make_picker("Feature 1", "first_feature", first, usable),
        make_picker("Feature 2", "second_feature", second, {None: "none", **usable}),
    ]
    several = (
        {choice.positive: f"{len(choice.positive)} labels"} if len(choice.positive) > 1 else {}
    )
    exact, missing = "Exact labels", "Missing-value codes"
    return [
        make_box(
            "pickers wide",
            *pair * (len(choice.features) <= 2),
            make_picker(
                "Label", "label", choice.label, list_names([each.name for each in reading.profiles])
            ),
            make_picker(
                "Positive class",
                "positive",
                choice.positive,
                {(): "automatic", **several, **{(n,): t for n, t in labels.items()}},
            ),
        ),
        make_collapsible(
            "All columns",
            make_text(_render_columns(key, reading, choice), "stack columns", "columns"),
            make_picker("Weight or count", "weight", choice.weight, {None: "none", **numeric}),
            make_box(
                "wide",
                TextInput(
                    "missing",
                    ChangeFileOption(key, "missing_values"),
                    missing,
                    missing,
                    "; ".join(choice.missing_values),
                    "Such as 999; −1; unknown",
                ),
            ),
        ),
        make_collapsible(
            "Classes to keep",
            make_text(
                _render_checkboxes(
                    key, "keep", labels, choice.keep, "With none ticked, all are kept."
                ),
                "stack",
            ),
            make_text(
                _render_checkboxes(
                    key, "toggle_positive", labels, choice.positive, "Count as positive:"
                ),
                "stack",
            ),
            Toggle(
                "exact",
                ChangeFileOption(key, "exact_labels"),
                exact,
                exact,
                str(int(choice.exact_labels)),
                "Every spelling is a class",
            ),
        ),
    ]


def _render_checkbox(
    key: str,
    name: str,
    value: str | None,
    text: Content,
    is_checked: bool,
    accessible_name: str = "",
) -> Content:
    operation = format_operation_attribute(ChangeFileOption(key, name, json.dumps(value)))
    label = accessible_name and t' aria-label="{accessible_name}"'
    return (
        t'<label><input type="checkbox" {operation}{label}{is_checked and t" checked"}> '
        t"{text}</label>"
    )


def _render_checkboxes(
    key: str, name: str, labels: Mapping[str | None, str], checked: tuple[str, ...], heading: str
) -> Content:
    boxes = [
        _render_checkbox(
            key, name, label, text, label in checked, "" if name == "keep" else f"Positive: {text}"
        )
        for label, text in labels.items()
    ]
    return t'<p class="quiet">{heading}</p>{boxes}'


def _render_columns(key: str, reading: FileReading, choice: ColumnChoice) -> Content:
    """Each column with its use, or the reason that it is left out."""
    categories = (
        {each.name: each for each in reading.selection.dataset.categories}
        if reading.selection
        else {}
    )
    usable = [
        each.name
        for each in reading.profiles
        if not (each.obstacle or each.is_identifier)
        and each.name not in (choice.label, choice.weight)
    ]
    select_all = ChangeFileOption(key, "features", json.dumps(usable[:MAX_FEATURES]))
    rows: list[Content] = [
        make_button(
            f"Use all {min(len(usable), MAX_FEATURES)} usable columns",
            select_all,
            is_enabled=bool(usable),
        )
    ]
    for profile, text in zip(
        reading.profiles, list_names([each.name for each in reading.profiles]).values(), strict=True
    ):
        name, is_used = profile.name, profile.name in choice.features
        role = {choice.weight: "the weight", choice.label: "the label"}.get(name)
        if not is_used and (role or profile.obstacle):
            rows.append(
                t"<p>{text} <small>{role or f'left out: it {profile.obstacle}'}</small></p>"
            )
            continue
        detail: Content = (
            t"<small>left out: {'an identifier' if profile.is_identifier else 'not ticked'}</small>"
        )
        if is_used:
            detail = _render_kind(
                key, profile, text, categories.get(name), name in choice.categorical
            )
        rows.append(
            t"<p>{_render_checkbox(key, 'toggle_feature', name, text, is_used, f'Use {text}')}"
            t" {detail}</p>"
        )
    return rows


def _render_kind(
    key: str, profile: ColumnProfile, text: str, category: Category | None, is_declared: bool
) -> Content:
    parts: list[Content] = []
    if profile.values is not None and (is_declared or profile.distinct_count <= MAX_LEVELS):
        parts.append(
            _render_checkbox(
                key,
                "toggle_categorical",
                profile.name,
                t"<small>category</small>",
                is_declared,
                f"{text} is a category",
            )
        )
    if category:
        levels = sorted(category.levels, key=split_for_sorting)
        options = {
            json.dumps([profile.name, level]): f"against {short}"
            for level, short in zip(levels, abbreviate_names(levels, 20), strict=True)
        }
        operation = format_operation_attribute(ChangeFileOption(key, "reference"))
        selected = json.dumps([profile.name, category.levels[0]])
        parts.append(
            t'<select aria-label="Reference level of {text}" {operation}>'
            t"{render_options(options, selected)}</select>"
        )
    return parts
