"""The controls that several pages share, so that they look the same on each."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from core.datasets import MAX_GENERATED_CLASSES
from core.validation import MAX_DEGREE
from logit_lab.analysis.splits import Split, load_split
from logit_lab.analysis.sweep import make_lam_stops, make_log_stops
from logit_lab.components.blocks import (
    OptionalBlock,
    format_operation_attribute,
    make_button,
    make_change,
    make_collapsible,
    make_text,
)
from logit_lab.components.controls import (
    bind_to_item,
    make_even_stops,
    make_radios,
    make_select,
    make_slider,
    make_toggle,
)
from logit_lab.components.markup import Content
from logit_lab.datasets.catalog import (
    CATALOG,
    GeneratedData,
    load_bundled_dataset,
    load_thumbnail_dataset,
)
from logit_lab.figures.thumbnails import render_catalog_thumbnail, render_data_thumbnail
from logit_lab.formatting import abbreviate_names, format_count, truncate_text
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.operations import Navigate
from logit_lab.settings.schema import (
    OWN_DATA_FIELDS,
    SPECS,
    DataSettings,
    ModelSettings,
    ViewSettings,
)

ROW_COUNT_STOPS = sorted({int(count) for count in make_log_stops(1, 6)})
MAX_LIVE_ROW_COUNT = 5_000  # larger data is generated only when the slider is released


def build_data_picker(data: DataSettings, shows_names: bool = False) -> Block:
    datasets = {name: load_thumbnail_dataset(name) for name in CATALOG}
    datasets |= {
        source: own for source, name in OWN_DATA_FIELDS.items() if (own := getattr(data, name))
    }
    current = load_split(data).dataset
    return make_radios(
        "source",
        data.source,
        {
            name: [
                render_catalog_thumbnail(name) if name in CATALOG else render_data_thumbnail(each),
                shows_names and t"<small>{each.title}</small>",
            ]
            for name, each in datasets.items()
        },
        "thumbnails named" if shows_names else "thumbnails",
        t"<b>{truncate_text(current.title, 26)}</b> <small>{len(current.y):,} rows</small>",
        {name: dataset.title for name, dataset in datasets.items()},
    )


def build_data_section(data: DataSettings) -> list[Block]:
    return [
        build_data_picker(data),
        make_text(make_button("Upload or draw your own…", Navigate("data")), "stack"),
    ]


def build_data_settings(data: DataSettings, has_test_rows: bool = True) -> Block:
    """The controls that apply to the current data."""
    entry = CATALOG.get(data.source)
    controls: list[OptionalBlock] = []
    if isinstance(entry, GeneratedData):
        is_live = data.row_count <= MAX_LIVE_ROW_COUNT
        controls = [
            make_slider(
                "row_count",
                data.row_count,
                ROW_COUNT_STOPS,
                "The number of examples, m",
                is_live=is_live,
            ),
            make_slider("noise", data.noise, make_even_stops(0, 1, 0.02)),
            make_slider("class_count", data.class_count, range(2, MAX_GENERATED_CLASSES + 1)),
            make_slider("balance", data.balance, make_log_stops(-2, 0), "Last class ÷ first class"),
        ]
    elif entry and len(features := load_bundled_dataset(data.source).features) > 1:
        columns, options = data.columns or entry.default_columns, dict(enumerate(features))
        controls = [
            bind_to_item(make_select("columns", j, options, f"Feature {index + 1}"), index, columns)
            for index, j in enumerate(columns)
            if len(columns) <= 2
        ]
        controls.append(_build_column_checkboxes(features, columns))
    controls.append(
        make_toggle("is_balanced", data.is_balanced, "Weights that make every class count equally")
    )
    if has_test_rows:
        stops = make_even_stops(0, 0.5, 0.05)
        controls.append(
            make_slider("test_fraction", data.test_fraction, stops, "Held out, and drawn hollow")
        )
    if has_test_rows or isinstance(entry, GeneratedData):
        controls.append(
            make_slider("seed", data.seed, range(51), "For the data, the split and the batches")
        )
    return make_collapsible("Data settings", *controls)


def _build_column_checkboxes(features: Sequence[str], columns: tuple[int, ...]) -> Block:
    rows: list[Content] = [
        make_button(
            f"Use all {len(features)} columns",
            make_change(columns=range(len(features))),
            is_enabled=len(columns) < len(features),
        )
    ]
    for j, name in enumerate(features):
        toggled = [each for each in columns if each != j] if j in columns else [*columns, j]
        state = [j in columns and t" checked", not toggled and t" disabled"]
        operation = format_operation_attribute(make_change(columns=toggled or columns))
        rows.append(t'<label><input type="checkbox" {operation}{state}> {name}</label>')
    return make_text(rows, "stack columns", "columns")


def build_lam_slider(lam: float, stops: ArrayLike, l1_ratio: float = 0) -> Block:
    hint, caption = "Adds λ/(2m)·Σw² to the cost", t"{SPECS['lam'].label}"
    if l1_ratio:
        reset = make_button("use L2", make_change(l1_ratio=0), "plain")
        hint, caption = (
            f"With an L1 ratio of {l1_ratio:g}",
            t"{'L1' if l1_ratio == 1 else 'Mixed'} λ {reset}",
        )
    return make_slider("lam", lam, stops, hint, label="λ", caption=caption)


def build_penalty_control(split: Split, model: ModelSettings) -> Block:
    return build_lam_slider(model.lam, make_lam_stops(split.dataset), model.l1_ratio)


def build_feature_controls(split: Split, model: ModelSettings) -> list[OptionalBlock]:
    is_standardized = split.is_standardized(model)
    warning = "λ acts on the standardized weights, so this switch changes the fit."
    count = len(split.get_terms(model).derived)
    link = make_button(
        f"+ {format_count(count, 'term')}" if count else "terms…",
        Navigate("neurons"),
        "plain",
        name="Choose single terms",
    )
    return [
        make_slider(
            "degree",
            model.degree,
            range(1, MAX_DEGREE + 1),
            "Of the polynomial terms",
            caption=t"Degree {link}",
        ),
        make_toggle("standardize", is_standardized, "To mean 0 and deviation 1"),
        make_text(warning, "quiet") if is_standardized and model.lam else None,
    ]


def build_focus_picker(
    split: Split, view: ViewSettings, label: str = "Against the rest"
) -> OptionalBlock:
    if len(split.class_names) <= 2:
        return None
    options = dict(enumerate(abbreviate_names(split.class_names, 20)))
    return make_select("focus_class", split.get_focus_class(view.focus_class), options, label)


def build_holdout_button(split: Split) -> OptionalBlock:
    button = make_button("Hold out 30% for testing", make_change(test_fraction=0.3))
    return None if split.test_data else make_text(button, "stack")


def build_model_controls(data: DataSettings, model: ModelSettings) -> list[OptionalBlock]:
    """For pages that show the optimum."""
    split = load_split(data)
    return [
        *build_data_section(data),
        build_penalty_control(split, model),
        *build_feature_controls(split, model),
        build_data_settings(data),
    ]
