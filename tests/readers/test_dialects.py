import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import make_zip, read_selection

from logit_lab.datasets import catalog
from logit_lab.exports.tables import export_dataset
from logit_lab.limits import InputError
from logit_lab.readers.options import AmbiguousFileError, ReadOptions
from logit_lab.readers.table import read_table

NUMBER_STYLES = {
    "plain": lambda x: f"{x:.2f}",
    "comma": lambda x: f"{x:.2f}".replace(".", ","),
    "thousands": lambda x: f"{x:,.2f}",
    "european": lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")),
    "swiss": lambda x: f"{x:,.2f}".replace(",", "'"),
    "french": lambda x: f"{x:,.2f}\u00a0€".translate(str.maketrans(",.", "\u00a0,")),
    "dollars": lambda x: f"{'-' * int(x < 0)}${abs(x):,.2f}",
    "accounts": lambda x: f"({-x:.2f})" if x < 0 else f"{x:.2f}",
    "percent": lambda x: f"{100 * x:.0f}%",
    "scientific": lambda x: f"{x:.8E}",
}


def make_labeled_csv(labels):
    return "x,y\n" + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels))


@settings(max_examples=500)
@given(
    seed=st.integers(0, 1000),
    separator=st.sampled_from([",", ";", "\t", "|", "   "]),
    style=st.sampled_from(list(NUMBER_STYLES)),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quirks=st.sets(
        st.sampled_from(
            [
                "headless",
                "title",
                "comment",
                "units",
                "empty",
                "index",
                "padded",
                "trailing",
                "doubled",
                "case",
                "missing",
            ]
        ),
        max_size=4,
    ),
)
def test_every_spelling_of_a_table_reads_the_same(
    seed, separator, style, encoding, newline, quirks
):
    random = np.random.default_rng(seed)
    X, y = (random.normal(size=(25, 2)) * [3000, 5]).round(2), np.arange(25) % 2
    names, words = ["größe", "weight", "outcome"], ["No", "Sí"]
    rows = [[*map(NUMBER_STYLES[style], x), words[k]] for x, k in zip(X, y, strict=True)]
    if "case" in quirks:
        rows[4][2], rows[7][2] = "no ", "SÍ"
    if "missing" in quirks:
        rows[9:9] = [["NA", rows[0][1], "No"], [rows[0][0], "?", "No"], [*rows[0][:2], "#N/A"]]
    above = [] if "headless" in quirks else [[f" {n} " if "padded" in quirks else n for n in names]]
    if above and "units" in quirks:
        above.append(["(cm)", "(kg)", "(-)"])
    rows = above + rows
    if "index" in quirks and separator.strip(" "):
        rows = [["" if i < len(above) else str(i), *row] for i, row in enumerate(rows)]
    if "doubled" in quirks:
        rows[14].insert(1, "")
    if "trailing" in quirks:
        rows = [[*row, ""] for row in rows]
    if "empty" in quirks:
        rows[12:12] = [[], [""] * len(rows[0])]
    if "comment" in quirks:
        rows[5:5] = [["# checked twice"]]
        rows[:0] = [["# from the lab"]]
    if "title" in quirks:
        rows[:0] = [["Results of the spring term survey"], []]
    text = io.StringIO()
    if len(separator) == 1:
        csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    else:
        text.write("".join(separator.join(c.rjust(9) for c in row) + newline for row in rows))

    options = ReadOptions(encoding=encoding if encoding == "cp1252" else None)  # else a guess
    selection = read_selection(text.getvalue().encode(encoding), options=options)
    np.testing.assert_allclose(selection.dataset.X, X)
    assert selection.dataset.y.tolist() == y.tolist()
    assert selection.dataset.classes == ("No", "Sí")
    has_units = "units" in quirks and "headless" not in quirks
    skipped_count = 3 * ("missing" in quirks) + ("comment" in quirks) + has_units
    assert selection.row_counts.skipped == skipped_count
    assert selection.row_counts.total == len(rows)
    assert "headless" in quirks or selection.dataset.features == ("größe", "weight")


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\na;b;y\n1;2,5;0\n3;4;1\n",
        "# a b y\n1 2.5 0\n3 4 1\n",
        '"a" "b" "y"\n"r1" 1 2.5 0\n"r2" 3 4 1\n',
        "a,,b,,y\n1,,2.5,,0\n3,,4,,1\n",
        "a,b,y\n1,,2.5,,0\n3,,4,,1\n",
        "a,b,y\n1,2.5,0,\n3,4,1,\n",
        "a, b, y\n1, 2.5, 0\n3, 4, 1",
        "Exam, spring, 2024\na,b,y\n1,2.5,0\n3,4,1\n",
        "Rows,2\n\na,b,y\n1,2.5,0\n3,4,1\nSource: the registrar\n",
        "a,b,y,note\n1,2.5,0\n3,4,1,late\n",
        'a,b,y,note\n1,2.5,0,"two\nlines"\n3,4,1,\n',
        "| a | b | y |\n|---|---|---|\n| 1 | 2.5 | 0 |\n| 3 | 4 | 1 |\n",
    ],
)
def test_layouts_that_people_type(text):
    data = read_selection(text, ("A", "b"), "y").dataset
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 2.5], [3, 4]], [0, 1])


def test_a_slip_in_the_first_row_does_not_make_it_a_header():
    selection = read_selection("abc,2.5,0\n1,3.5,1\n2,4.5,0\n3,1.5,1\n", ("column 1",), "column 3")
    assert selection.skipped[0].row_numbers.tolist() == [1]


def test_an_empty_column_keeps_the_numbers_of_the_others():
    assert list(read_table(b"1,,2,0\n3,,4,1\n", "t").column_indices) == [
        "column 1",
        "column 3",
        "column 4",
    ]


def test_repeated_names_are_told_apart():
    assert list(read_table(b"x,x,,y\n1,2,3,0\n", "t").column_indices) == [
        "x",
        "x (2)",
        "column 3",
        "y",
    ]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1", "1.0", "0", "+1"], ("0", "1")),
        (["+1", "-1"], ("-1", "1")),
        (["TRUE", "false", "true", "TRUE"], ("false", "TRUE")),
        (["None", "Mild", "NA", "None"], ("Mild", "None")),
        (["10", "2", "1"], ("1", "2", "10")),
        (["type 10", "type 2"], ("type 2", "type 10")),
        (["+", "-", "+"], ("+", "-")),
    ],
)
def test_labels_become_classes_in_natural_order(labels, classes):
    assert read_selection(make_labeled_csv(labels), ("x",), "y").dataset.classes == classes


@pytest.mark.parametrize("stray", ["05", "see note"])
def test_a_stray_label_is_pointed_out_with_its_row_and_can_be_kept(stray):
    text = make_labeled_csv(["0", "1"] * 50 + [stray] + ["0", "1"] * 50)
    selection = read_selection(text)
    assert selection.dataset.classes == ("0", "1")
    assert re.search(f"stray label “{stray}”.*row 102", str(selection.skipped[0]))
    assert len(read_selection(text, ("x",), "y", keep=("0", "1", stray)).dataset.classes) == 3


def test_a_positive_class_against_the_rest_or_against_those_kept():
    text = make_labeled_csv("abcabc")
    rest = read_selection(text, ("x",), "y", positive=("A",)).dataset
    assert (rest.classes, rest.y.tolist()) == (("not a", "a"), [1, 0, 0, 1, 0, 0])
    assert read_selection(text, ("x",), "y", positive=("a",), keep=("a", "c")).dataset.classes == (
        "c",
        "a",
    )


def test_skipped_rows_are_numbered_as_in_the_file():
    selection = read_selection(
        "Title\n\nx,y\n1,0\n\n2,1,9,9\nabc,1\n# note\n,0\n3,1\n4,0\n", ("x",), "y"
    )
    assert [group.row_numbers.tolist() for group in selection.skipped] == [[8], [6], [9], [7]]


@pytest.mark.parametrize(
    "text", ['x,y\n"1,234",0\n"2,500",1\n', "x;y\n1.234;0\n2.500;1\n", "x\ty\n1,234\t0\n999\t1\n"]
)
def test_a_number_with_two_readings_is_asked_about(text):
    with pytest.raises(AmbiguousFileError, match=r"1.234” in row 2"):
        read_selection(text)
    readings = {
        read_selection(text, options=ReadOptions(decimal=mark)).dataset.X[0, 0] for mark in ".,"
    }
    assert readings == {1234, 1.234}


def test_one_clear_cell_far_down_settles_the_decimal_mark():
    assert read_selection("x;y\n" + "1,234;0\n2,500;1\n" * 400 + "0,5;1\n").dataset.X[0, 0] == 1.234


def test_the_user_can_overrule_the_reader():
    options = ReadOptions(separator=":", header=2, encoding="cp1251")
    data = read_selection("a:b\nвес:2020\n1:0\n2:1\n".encode("cp1251"), options=options).dataset
    assert (data.features, data.label) == (("вес",), "2020")


def test_guesses_pass_over_row_numbers_and_ids():
    rows = "".join(
        f"{i},{9000 + 37 * i % 101},{'ab'[i > 20]},{i % 7}.5,{i % 5}.25\n" for i in range(40)
    )
    data = read_selection("n,PatientID,group,u,v\n" + rows).dataset
    assert (data.features, data.label) == (("u", "v"), "group")


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlwt"])
def test_workbooks_with_a_choice_of_sheet(engine):
    sheets = {
        "About": [["Read me"]],
        "Data": [["Survey", ""], ["", ""], ["x", "y"], *([1.234 + i, i % 2] for i in range(8))],
        "Other": [["x", "y"], [7, "a"], [8, "b"]],
    }
    file = io.BytesIO()
    if engine == "xlwt":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for i, j in ((i, j) for i, row in enumerate(rows) for j in range(len(row))):
                sheet.write(i, j, rows[i][j])
        book.save(file)
    else:
        with pd.ExcelWriter(file, engine=engine) as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    data = read_selection(file.getvalue()).dataset
    assert (data.X[0, 0], data.classes) == (1.234, ("0", "1"))
    assert read_selection(file.getvalue(), options=ReadOptions(sheet="Other")).dataset.classes == (
        "a",
        "b",
    )
    with pytest.raises(InputError, match="damaged"):
        read_selection(file.getvalue()[:900])


BAD_FILES = {
    "empty": lambda: " \n\n",
    "binary": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "no numeric column": lambda: "a,b\nx,y\nz,w\n",
    "only one column": lambda: "1\n2\n3\n",
    "only one class": lambda: make_labeled_csv("aaa"),
    "continuous": lambda: make_labeled_csv(np.linspace(0, 1, 50)),
    "20 classes": lambda: make_labeled_csv([f"c{i % 21}" for i in range(100)]),
    "infinite.*row 3": lambda: "x,y\n1.5,0\n-inf,1\n2,1\n",
    "never closed": lambda: 'x,y\n1,0\n2,1\n3,"0\n4,1\n5,0\n',
    "50 MB": lambda: b"1,0\n" * (13 * 2**20),
    "1,000,000 rows": lambda: b"1,0\n" * 1_000_001,
    "1,000 columns": lambda: "1," * 1001 + "1\n",
    "250 MB": lambda: make_zip("xl/sharedStrings.xml", bytes(251 * 2**20)),
    "zip archive of “t.csv”": lambda: make_zip("t.csv", "x,y\n1,0\n2,1\n"),
    "JSON": lambda: '[{"x":1,"y":0},{"x":2,"y":1}]',
    "gzip": lambda: b"\x1f\x8b\x08" + bytes(20),
    "second header": lambda: "x,y\n1,0\n2,1\n3,0\n4,1\n\nu,v\n7,0\n8,1\n",
    "mixes “12%”": lambda: "x,y\n12%,0\n15,1\n9%,0\n",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_an_unusable_file_names_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_selection(BAD_FILES[cause]())


PIECES = [*',;\t| "#%$-.e()\n\n\r', "1", "0", "2.5", "1,234", "NA", "x", "é", "inf", "sep=", "\0"]


@settings(max_examples=1500)
@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from(PIECES + ["1,2,0\n", "3,4,1\n", "a,b,c\n"]), max_size=40).map(
        "".join
    )
)
def test_any_input_gives_data_or_a_message(content):
    try:
        data = read_selection(content).dataset
    except InputError as error:
        outcome = len(str(error)) > 10
    else:
        outcome = np.isfinite(data.X).all() and len(set(data.y)) == len(data.classes) > 1
    assert outcome


@pytest.mark.parametrize("name", ["penguins", "iris", "wine", "cancer"])
def test_a_download_reads_back_as_the_same_data(name):
    data = catalog.load_feature_subset(name)
    again = read_selection(export_dataset(data)).dataset
    assert (again.features, again.classes) == (data.features, data.classes)
    assert np.array_equal(again.X, data.X)
    assert np.array_equal(again.y, data.y)
