"""Variations of each kind of file give the true values, with named and with guessed columns."""

import csv
import io

import pandas as pd
import pytest
from tables import make_workbook, read_selection

from logit_lab.readers.options import AmbiguousFileError

X = [74, 32, 40, 28, 61, 55, 19, 83, 47, 36, 68, 23]
Z = [169.5, 102.5, 151.5, 133.5, 187.5, 120.5, 144.5, 176.5, 111.5, 158.5, 193.5, 127.5]
Y = [0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0]
HEADER = ["x", "z", "y"]
ROWS = [list(row) for row in zip(X, Z, Y, strict=True)]
TEXT_ROWS = [[x, z, ["no", "yes"][y]] for x, z, y in ROWS]
FORMATS = [",", ";", "\t", "xlsx"]


def write_rows(rows, file_format):
    if file_format == "xlsx":
        return make_workbook(rows)
    text = io.StringIO()
    csv.writer(text, delimiter=file_format).writerows(rows)
    return text.getvalue()


def assert_true_values(content, feature="x", label="y", repeat_count=1):
    data = read_selection(content, (feature,), label).dataset
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (X * repeat_count, Y * repeat_count)


def reorder_rows(header, split_index, rows=ROWS):
    swapped = [[*row[:-3], row[-2], row[-3], row[-1]] for row in [header, *rows[split_index:]]]
    return [header, *rows[:split_index], *swapped]


LAYOUTS = {  # each with the name of its first feature
    "reordered years": (reorder_rows([2021, 2022, "y"], 6), "2021"),
    "reordered names in brackets": (reorder_rows(["(x)", "(z)", "y"], 6), "(x)"),
    "reordered names with #": (reorder_rows(["# x", "z", "y"], 6), "x"),
    "reordered beside an index": (
        reorder_rows(["", *HEADER], 6, [[i, *row] for i, row in enumerate(ROWS)]),
        "x",
    ),
    "reordered after one row": (
        [HEADER, TEXT_ROWS[0], *(row[::-1] for row in [HEADER, *TEXT_ROWS[1:]])],
        "x",
    ),
    "metadata": ([["Device", "A"], ["Rate", 100], ["Gain", 2.5], [], HEADER, *ROWS], "x"),
    "units": ([HEADER, ["mmHg", "bpm", "class"], *ROWS], "x"),
    "survey questions": ([HEADER, ["How old?", "How tall?", "Any pets?"], *ROWS], "x"),
    "text in the first row": ([HEADER, ["pending", "pending", "unknown"], *ROWS], "x"),
    "a title above # of": ([["A", "Spring", "Final"], ["# of x", "z", "y"], *ROWS], "# of x"),
    "summaries labeled last": (
        [HEADER, *ROWS, [sum(X), sum(Z), "Total"], [47.2, 148.2, "Average"]],
        "x",
    ),
    "a total beside the table": (
        [[*HEADER, "", ""], [*ROWS[0], "", "Total"], *([*row, "", ""] for row in ROWS[1:])],
        "x",
    ),
}


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_the_true_values(name, file_format):
    rows, feature = LAYOUTS[name]
    content = write_rows(rows, file_format)
    assert_true_values(content, feature)
    assert read_selection(content).dataset.X.tolist() == [row[:2] for row in ROWS]


def format_lines(template, rows=ROWS):
    return "".join(template.format(x=x, z=z, y=y) + "\n" for x, z, y in rows)


ARFF = "@relation r\n@attribute n string\n@attribute x real\n@attribute y {0,1}\n@data\n% a, b\n"
DIALECTS = {
    "an escaped quote before a comma": "n,x,y\n" + format_lines(r'"5\", wide",{x},{y}'),
    "a path that ends in a backslash": "n,x,y\n" + format_lines(r'"C:\data\",{x},{y}'),
    "single quotes": "n,'x',y\n" + format_lines("'a, b',{x},{y}"),
    "apostrophes": "n,x,y\n" + format_lines("'90s,{x},{y}"),
    "a comma and a tab": "x,\tz,\ty\n" + format_lines("{x},\t{x},\t{y}"),
    "aligned integers": " x   z  y\n" + format_lines("{x} 1{x}  {y}"),
    "an end-of-file character": "x,y\n" + format_lines("{x},{y}") + "\x1a",
    "two byte order marks": "\ufeffx,y\n"
    + format_lines("{x},{y}", ROWS[:6])
    + "\ufeffy,x\n"
    + format_lines("{y},{x}", ROWS[6:]),
    "ARFF with nested quotes": ARFF + format_lines(r"""'it\'s \"a\", b',{x},{y}"""),
    "ARFF with both quotes": ARFF + format_lines(""""a % b",{x},'{y}'"""),
    "ARFF with trailing comments": ARFF + format_lines("a,{x},{y} % it's a, b"),
    "an uncomputed total": make_workbook([HEADER, *ROWS, ["=SUM(A2:A13)", "=SUM(B2:B13)"]]),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_dialect_gives_the_true_values(name):
    assert_true_values(DIALECTS[name])
    assert read_selection(DIALECTS[name]).dataset.classes == ("0", "1")


def test_the_column_numbers_of_pandas_are_a_header_above_integers():
    assert_true_values(pd.DataFrame(ROWS).astype(int).to_csv(index=False), "0", "2")


@pytest.mark.parametrize("subtotal_label", ["Total", "North Total"])
def test_subtotals_far_above_the_footer_are_skipped(subtotal_label):
    section = [*(["a", *row] for row in ROWS), [subtotal_label, sum(X), sum(Z), 1]]
    rows = [["site", *HEADER], *section * 3, ["Grand Total", 3 * sum(X), 3 * sum(Z), 1]]
    assert_true_values(write_rows(rows, ","), repeat_count=3)


def test_a_rare_class_may_be_called_total():
    rows = [[x, z, "Total" if i % 6 == 1 else "Partial"] for i, (x, z, _) in enumerate(ROWS)]
    data = read_selection(write_rows([HEADER, *rows], ",")).dataset
    assert (data.X[:, 0].tolist(), data.classes) == (X, ("Partial", "Total"))


def test_a_commented_out_row_is_a_warning():
    (skipped,) = read_selection("x,y\n#99,1\n" + format_lines("{x},{y}")).skipped
    assert skipped.is_warning


@pytest.mark.parametrize(
    "text",
    [
        "t;x;y\n2,1;1.149;0\n3;1.065;1\n1,10;1.081;0\n",
        "x,y\n1.036,0\n851,1\n2.405,0\n",
        "x,y\n45.000,0\n52.500,1\n",
        "x,y\n74.741 €,0\n32.325 €,1\n",
    ],
)
def test_dots_with_two_readings_are_ambiguous(text):
    with pytest.raises(AmbiguousFileError, match="thousands"):
        read_selection(text, ("x",), "y")


def test_a_comma_in_dollars_separates_thousands():
    data = read_selection('x,y\n"$27,380",0\n"$1,200",1\n').dataset
    assert data.X[:, 0].tolist() == [27_380, 1_200]


@pytest.mark.parametrize("repeat_count", [1, 40])
@pytest.mark.parametrize(
    ("header", "classes", "encoding"),
    [
        ("âge,décès", ("0", "1"), "cp1252"),
        ("Größe,y", ("0", "1"), "cp1252"),
        ("año,categoría", ("0", "1"), "cp1252"),
        ("Часы,Сдал", ("0", "1"), "cp1251"),
        ("ВОЗРАСТ,ДИАГНОЗ", ("0", "1"), "cp1251"),
        ("x,y", ("да", "нет"), "cp1251"),
        ("x,y", ("否", "是"), "gbk"),
        ("年齢,結果", ("0", "1"), "cp932"),
    ],
)
def test_few_words_among_many_numbers_show_the_encoding(header, classes, encoding, repeat_count):
    lines = format_lines("{z},{y}", [[x, z, classes[y]] for x, z, y in ROWS] * repeat_count)
    data = read_selection(f"{header}\n{lines}".encode(encoding)).dataset
    assert (f"{data.features[0]},{data.label}", data.classes) == (header, classes)
