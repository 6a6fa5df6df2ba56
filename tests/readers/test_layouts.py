"""Files that are easy to misread give the table's true values, or an error that names the cause."""

import datetime
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import PatternFill
from tables import make_workbook, read_selection

from logit_lab.datasets import catalog
from logit_lab.exports.tables import export_dataset
from logit_lab.limits import InputError
from logit_lab.readers.options import AmbiguousFileError, ReadOptions

X = [1.125, 2.25, 3.5, 4.375, 5.0, 6.5, 7.125, 8.0, 9.75, 10.5, 11.25, 12.0]
Y = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]
PAIRS = list(zip(X, Y, strict=True))
ROWS = [["x", "y"], *map(list, PAIRS)]


def format_rows(template, **cells):
    """One line for each example. A keyword maps row indices to cells, with "ok" otherwise."""
    return "".join(
        template.format(i=i, x=x, y=y, **{k: v.get(i, "ok") for k, v in cells.items()}) + "\n"
        for i, (x, y) in enumerate(PAIRS)
    )


def hide_sheet(sheet):
    visible = sheet.parent.create_sheet("current")
    for row in ROWS:
        visible.append(row)
    sheet.sheet_state, sheet.parent.active = "hidden", 1


def add_far_sheet(sheet):
    sheet.parent.create_sheet("notes", 0)["XFD1000000"] = "note"


def format_far_cell(sheet):
    sheet["ZZ900000"].fill = PatternFill("solid", "FFFF00")


PLAIN = format_rows("{x},{y}")
FILES = {  # each with the number of rows that it must skip
    "R row names": ('"x" "y"\n' + format_rows('"{i}.1" {x} {y}'), 0),
    "rows that begin with #": ("id,x,y\n" + format_rows("{a}{i},{x},{y}", a={2: "#", 5: "#"}), 0),
    "a commented-out row": ("x,y\n#99,1\n" + PLAIN, 1),
    "a header that begins with #": ("#,x,y\n" + format_rows("{i},{x},{y}"), 0),
    "a total": ("id,x,y\n" + format_rows("s{i},{x},{y}") + "Total,81.375,6\n", 1),
    "statistics": ("id,x,y\n" + format_rows("s{i},{x},{y}") + "Average,7,0.5\nMax,12,1\n", 2),
    "an unlabeled total": ("x,y\n" + PLAIN + "81.375,6\n", 1),
    "Average as a category": (
        "a,x,y\n" + format_rows("{a},{x},{y}", a=dict.fromkeys([1, 4, 11], "Average")),
        0,
    ),
    "a title of three cells": ("Survey,Spring,Final\nid,x,y\n" + format_rows("s{i},{x},{y}"), 0),
    "gaps under the header": ("id,x,y\np,,0\nq,,\n" + format_rows("s{i},{x},{y}"), 2),
    "limits on top": ("x,y\n<5,0\n<5,1\n>90,0\n" + PLAIN, 3),
    "an unquoted separator": ("x,y,note\n4,1,0,\n" + format_rows("{x},{y},"), 1),
    "an absent cell": ("x,y,z\n1,0\n" + format_rows("{x},{y},{i}"), 1),
    "an absent cell before a note": (
        "y,x,z,note\n0,40,ok\n1,50,\n" + format_rows("{y},{x},{i},{a}", a={}),
        2,
    ),
    "an absent note": (
        "y;x;z;note\n" + format_rows("{y};{x};{i},5;ok").replace(".", ",").replace(";ok", "", 3),
        0,
    ),
    "backslash escapes": ('"a","x","y"\n' + format_rows('"{a}",{x},{y}', a={3: r"\"no\", 1"}), 0),
    "a repeated header": (
        "x,y\n" + PLAIN[: PLAIN.index("7.1")] + "x,y\n" + PLAIN[PLAIN.index("7.1") :],
        1,
    ),
    "a reordered header": (
        "x,y\n" + PLAIN[: PLAIN.index("12.0")] + "y,x\n1,12.0\n",
        1,
    ),
    "a two-line cell and an inch mark": (
        "a,x,y\n" + format_rows("{a},{x},{y}", a={2: '"two\nlines"', 6: '12" pan'}),
        0,
    ),
    "a cell of 200 kB": ("a,x,y\n" + format_rows("{a},{x},{y}", a={2: "z" * 200_000}), 0),
    "full-width digits": ("x,y\n" + PLAIN.replace("10.5", "１０．５"), 0),
    "ARFF": ("% a, b\n@relation r\n@attribute 'x' real\n@attribute y {0,1}\n@data\n" + PLAIN, 0),
    "typed commas in a workbook": (make_workbook([*ROWS[:3], ["3,5", 1], *ROWS[4:]]), 0),
    "a hidden first sheet": (make_workbook([ROWS[0], *([1, k] for k in Y)], hide_sheet), 0),
    "a far cell on another sheet": (make_workbook(ROWS, add_far_sheet), 0),
    "a formatted empty cell": (make_workbook(ROWS, format_far_cell), 0),
}


@pytest.mark.parametrize("name", FILES)
def test_the_true_values_are_read(name):
    content, skipped_count = FILES[name]
    selection = read_selection(content, ("x",), "y")
    assert (selection.dataset.X[:, 0].tolist(), selection.dataset.y.tolist()) == (X, Y)
    assert selection.row_counts.skipped == skipped_count


AMBIGUOUS_FILES = {
    "a short header": ("x,y\n" + format_rows("{x},{y},{i}"), "row_names", False),
    "unquoted row names": ("x,y\n" + format_rows("{i},{x},{y}"), "row_names", True),
    "stray quotes": (
        "a,x,y\n" + format_rows("{a},{x},{y}", a={3: '"big', 7: '12"'}),
        "quotes",
        "none",
    ),
    "an open quote": ("a,x,y\n" + format_rows("{a},{x},{y}", a={3: '"big'}), "quotes", "none"),
    "two open quotes": (
        "a,x,y\n" + format_rows("{a},{x},{y}", a={3: '"a', 9: '"b'}),
        "quotes",
        "none",
    ),
}


@pytest.mark.parametrize("name", AMBIGUOUS_FILES)
def test_an_ambiguous_file_offers_the_option_that_settles_it(name):
    content, option, value = AMBIGUOUS_FILES[name]
    with pytest.raises(AmbiguousFileError) as error:
        read_selection(content, ("x",), "y")
    assert (error.value.option, value in error.value.choices.values()) == (option, True)
    data = read_selection(content, ("x",), "y", ReadOptions(**{option: value})).dataset
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('t,x,y\n"1,2",1.125,0\n3,1.250,1\n"2,4",1.375,0\n', [1.125, 1.25, 1.375]),
        (make_workbook([["t", "x", "y"], ["5,5", 1.003, 0], ["3,5", 1.005, 1]]), [1.003, 1.005]),
        ('x,r,y\n"45,000",2.5,0\n"1,200",3.1,1\n', [45_000, 1_200]),
        ("x;r;y\n1.250;2,5;0\n750;3,0;1\n", [1_250, 750]),
        ("x,y\n12%,0\n12.3 %,1\n", [0.12, 0.123]),
        ("x,y\n3-,0\n2.5,1\n", [-3, 2.5]),
    ],
    ids=range(6),
)
def test_numbers_are_read_at_their_true_scale(content, expected):
    assert read_selection(content, ("x",), "y").dataset.X[:, 0].tolist() == expected


@pytest.mark.parametrize("separator", ",;\t")
def test_dots_that_may_separate_thousands_are_ambiguous(separator):
    text = "x,y\n750,0\n1.000,1\n1.250,0\n".replace(",", separator)
    with pytest.raises(AmbiguousFileError, match="thousands"):
        read_selection(text)
    assert read_selection(text, options=ReadOptions(decimal=",")).dataset.X[2, 0] == 1_250


@pytest.mark.parametrize("label", [["y", 0, 1], ["result", "no", "yes"]])
def test_years_can_be_column_names(label):
    rows = [[2021, 2022, label[0]], *([x, 2 * x, label[1 + y]] for x, y in PAIRS)]
    for content in (make_workbook(rows), "\n".join(",".join(map(str, row)) for row in rows)):
        assert read_selection(content, ("2021",), label[0]).dataset.X[:, 0].tolist() == X


def test_a_gap_in_the_first_row_of_a_headerless_file_is_a_skipped_row():
    selection = read_selection(",1\n" + PLAIN, ("column 1",), "column 2")
    assert (selection.row_counts.skipped, selection.row_counts.above_header) == (1, 0)


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("时间,结果", "gbk"), ("Часы,Сдал", "cp1251"), ("Höhe,Qualität", "cp1252")],
)
def test_legacy_encodings_are_detected(header, encoding):
    data = read_selection(f"{header}\n{PLAIN}".encode(encoding)).dataset
    assert [*data.features, data.label] == header.split(",")


def test_a_merged_label_in_an_ods_file_applies_to_each_of_its_rows():
    table, file = pd.DataFrame({"y": list("aaabb"), "x": [1, 2, 4, 3, 5], "z": 0}), io.BytesIO()
    table.set_index(["y", "x"]).to_excel(file, engine="odf")
    assert read_selection(file.getvalue(), ("x",), "y").dataset.y.tolist() == [0, 0, 0, 1, 1]


def test_a_merged_label_applies_to_each_of_its_rows():
    def merge(sheet):
        sheet.merge_cells("A2:A4")
        sheet.merge_cells("A5:A6")

    rows = [["y", "x"], ["no", 1], [None, 2], [None, 4], ["yes", 3], [None, 5]]
    assert read_selection(make_workbook(rows, merge)).dataset.y.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=1+1", "formulas with no stored values"), (datetime.date(2024, 1, 2), "2024-01-02")],
)
def test_a_workbook_column_without_numbers_is_explained(cell, message):
    with pytest.raises(InputError, match=message):
        read_selection(make_workbook([["x", "y"], *([cell, y] for y in Y)]), ("x",), "y")


def test_a_far_cell_on_the_chosen_sheet_is_refused():
    with pytest.raises(InputError, match="limit"):
        read_selection(make_workbook(ROWS, add_far_sheet), options=ReadOptions(sheet="notes"))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["yes", "yes.", "no.", "No"], ("No", "yes")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["1.1", "1.10", "1.2"], ("1.1", "1.10", "1.2")),
        (["M", "m", "F", "M"], ("F", "M")),
        (["a" * 10_000, "b"], ("a" * 10_000, "b")),
    ],
    ids=range(5),
)
def test_spellings_are_merged_only_where_they_mean_one_class(labels, classes):
    text = "x,y\n" + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels * 3))
    assert read_selection(text, ("x",), "y").dataset.classes == classes
    assert len(read_selection(text, ("x",), "y", exact_labels=True).dataset.classes) == len(
        set(labels)
    )


@pytest.mark.parametrize(
    "classes",
    [("class 0", "class 1", "class 2"), ("+", "-", "?"), ("0", "1", "new"), ("'=a", "=a;=b", "NA")],
)
def test_a_download_comes_back_whole(classes):
    data = catalog.generate_dataset("blobs", 200, 0.5, 2)
    data = replace(data, y=np.append(data.y[:-1], 2), classes=classes, features=("-u", "v"))
    actual = read_selection(export_dataset(data)).dataset
    assert (actual.features, actual.classes) == (data.features, classes)
    assert (actual.X.tolist(), actual.y.tolist()) == (data.X.tolist(), data.y.tolist())


NOTES = [
    "ok",
    "#2",
    "a, b",
    "a; b",
    'pan 12"',
    '"big',
    'said "no"',
    "two\nlines",
    "1,2",
    "",
    "Total recall",
]


@settings(max_examples=400)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from(["minimal", "text", "backslash", "workbook"]),
    decimal_mark=st.sampled_from(".,"),
    decimals=st.integers(0, 4),
    features=st.sets(st.sampled_from(["title", "wide title", "total", "repeat", "gap", "empty"])),
)
def test_any_layout_gives_the_true_values_or_an_ambiguity(
    seed, separator, quoting, decimal_mark, decimals, features
):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(1, 10.0 ** rng.integers(1, 5), 20).round(decimals), np.arange(20) % 2
    names = rng.permutation(["note", "x", "y"]).tolist()
    records = [
        {"note": str(rng.choice(NOTES)), "x": a, "y": ["no", "yes"][k]}
        for a, k in zip(x.tolist(), y, strict=True)
    ]
    records[:0] = [{"note": "ok", "x": "", "y": "no"}] * ("gap" in features)
    records += [{"note": "Total", "x": float(x.sum()), "y": ""}] * ("total" in features)
    rows = [names, *([record[name] for name in names] for record in records)]
    if "repeat" in features:
        rows[10:] = [row[::-1] for row in [names, *rows[10:]]]
    rows[6:6] = [[]] * ("empty" in features)
    rows[:0] = [["Survey", "Spring", "Final"]] * ("wide title" in features)
    rows[:0] = [["Results"], []] * ("title" in features)

    def format_cell(cell):
        is_number = isinstance(cell, float)
        text = f"{cell:.{decimals}f}".replace(".", decimal_mark) if is_number else cell
        if (quoting == "minimal" or is_number) and not set(text) & {separator, '"', "\n"}:
            return text
        return '"' + text.replace('"', '\\"' if quoting == "backslash" else '""') + '"'

    content = "".join(separator.join(map(format_cell, row)) + "\n" for row in rows)
    content = make_workbook(rows) if quoting == "workbook" else content
    try:
        selection = read_selection(content, ("x",), "y")
    except AmbiguousFileError as error:
        settled = {
            "decimal": decimal_mark,
            "quotes": quoting if quoting == "backslash" else "double",
        }
        assert error.option in settled  # noqa: PT017
        selection = read_selection(content, ("x",), "y", ReadOptions(**settled))
    assert (selection.dataset.X[:, 0].tolist(), selection.dataset.y.tolist()) == (
        x.tolist(),
        y.tolist(),
    )
    assert selection.row_counts.total == len(rows)
