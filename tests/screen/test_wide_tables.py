"""Many features, categories and weights, from the upload to every page and export."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from driver import Driver
from tables import read_selection

import core
import logit_lab.protocol.operations as ops
from logit_lab.datasets.spam import measure_message
from logit_lab.limits import InputError
from logit_lab.protocol.layers import ErrorsLayer
from logit_lab.views.registry import PAGES

FEATURES = ["age", "town", "income", "visits"]
TABS = [
    (slug, tab)
    for slug, page in PAGES.items()
    for tab in page.tabs or [""]
    if slug not in ("digits", "sigmoid", "scenes")
]


def make_table(m=90, K=2):
    rng = np.random.default_rng(K)
    table = pd.DataFrame(
        {
            "name": [f"p{i}" for i in range(m)],
            "age": rng.uniform(20, 70, m).round(),
            "town": rng.choice(["Ely", "<b>Bath", "=York"], m),
            "income": rng.lognormal(3, 0.5, m).round(2),
            "visits": rng.integers(3, size=m),
            "count": rng.integers(1, 4, m),
        }
    )
    z = 0.05 * table.age + (table.town == "Ely") + rng.logistic(size=m)
    return table.assign(label=pd.qcut(z, K, labels=list("abc"[:K])))


def change_option(driver, name, value):
    return driver.send(
        ops.ChangeFileOption(
            driver.session.state.workspace.source.file.key, name, json.dumps(value)
        )
    )


def upload_table(table):
    driver = Driver("/data").upload(table.to_csv(index=False).encode())
    return change_option(change_option(driver, "features", FEATURES), "weight", "count")


def fit_table(table, **options):
    return core.fit(
        table[FEATURES], table.label, sample_weight=table["count"], standardize=True, **options
    )


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {
            "degree": 2,
            "lam": 1,
            "l1_ratio": 0.5,
            "terms": "log1",
            "is_balanced": 1,
            "test_fraction": 0.3,
        },
    ],
)
def test_every_tab_shows_a_mixed_weighted_table(K, settings):
    driver = upload_table(make_table(K=K)).change(**settings, step_count=20)
    for slug, tab in TABS:
        driver.navigate(slug).change(active_tab=tab)
        assert (slug, tab, driver.notices) == (slug, tab, [])
        assert "No picture yet" not in driver.text
        assert "<b>Bath" not in driver.markup


def test_the_column_list_gives_reasons_and_changes_the_model():
    table = make_table()
    driver = upload_table(table)
    assert "name left out: it looks like an identifier" in driver.text
    assert "count the weight" in driver.text
    assert driver.cost == pytest.approx(fit_table(table).cost)
    assert driver.split.dataset.features == ("age", "town==York", "town=Ely", "income", "visits")
    change_option(
        driver.click("visits is a category").click("Use age"), "reference", ["town", "Ely"]
    )
    assert driver.split.dataset.features == (
        "town=<b>Bath",
        "town==York",
        "income",
        "visits=1",
        "visits=2",
    )
    assert "age left out: not ticked" in driver.text
    assert len(driver.type_value("Missing-value codes", "Ely; 999").notices) == 0
    assert "No usable row has “Ely” in “town”, so the reference is “<b>Bath”" in driver.text
    assert "No chosen cell holds the missing-value code “999”" in driver.text
    assert driver.click("Use age").split.dataset.features[0] == "age"


def test_a_frequency_table_is_weighted_and_its_download_reads_back():
    content = b"Admit,Dept,Freq\nyes,A,60\nno,A,30\nyes,B,20\nno,B,70\nyes,C,45\nno,C,45\n"
    driver = Driver("/data").upload(content)
    change_option(change_option(driver, "label", "Admit"), "features", ["Dept"])
    assert "no: 145 yes: 125" in driver.text
    assert Driver("/data").upload(driver.download("data")).cost == pytest.approx(driver.cost)
    split = driver.change(test_fraction=0.3).split
    assert (len(split.training_data.y), len(split.test_data.y), split.test_weights.sum()) == (
        6,
        6,
        82,
    )


@pytest.mark.parametrize(
    "levels", [["<5", "5-10", ">10"], [f"{age}-{age + 4}" for age in range(15, 85, 5)]]
)
def test_bands_are_a_category(levels):
    content = "band,y\n" + "".join(f"{level},{y}\n" for level in levels for y in (0, 1, 1))
    assert len(read_selection(content, ("band",), "y").dataset.categories[0].levels) == len(levels)


def test_a_code_that_is_also_a_class_stays_a_class():
    content = "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate("0101019901", start=1))
    assert read_selection(content, ("x",), "y", missing_values=("0", "9")).dataset.classes == (
        "0",
        "1",
    )


def test_the_slice_and_the_marks_come_from_the_whole_model():
    table = make_table()
    expected, driver = fit_table(table, degree=2), upload_table(table).change(degree=2)
    driver.type_value("visits", "2").type_value("town", "0,1")
    assert "a slice at town = Ely, visits = 2" in driver.text
    layer = next(each for each in driver.get_plot().layers if isinstance(each, ErrorsLayer))
    model = layer.model
    u, v = (np.array([40, 25]) - model.mean) / model.scale
    example = pd.DataFrame({"age": [40], "town": "Ely", "income": 25, "visits": 2})
    assert model.weights[0] @ [u**a * v**b for a, b in model.powers] == pytest.approx(
        expected.compute_scores(example)[0, 0]
    )
    np.testing.assert_allclose(
        model.rows.weights @ model.rows.terms.T, expected.compute_scores(table[FEATURES]), atol=1e-7
    )


def test_the_contributions_of_a_row_add_up_to_its_score():
    table = make_table()
    driver = upload_table(table).navigate("evaluate").change(active_tab="predict", selected_row=7)
    text = driver.text.replace("−", "-")
    bias, z = (float(re.search(rf"{name} (-?[\d.]+)", text)[1]) for name in ("bias", "score z"))
    products = re.findall(r"(-?[\d.]+) × \(?(-?[\d.]+)\)? (-?[\d.]+)", text)
    w, x, product = np.array(products, dtype=float).T
    np.testing.assert_allclose(w * x, product, atol=1e-3)
    assert bias + product.sum() == pytest.approx(z, abs=3e-3)
    assert z == pytest.approx(fit_table(table).compute_scores(table[FEATURES])[0, 7], abs=1e-3)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize(
    ("optimizer", "l1_ratio"), [("batch", 1), ("momentum", 0.5), ("minibatch", 0.5), ("newton", 0)]
)
def test_the_exported_script_repeats_the_run(K, optimizer, l1_ratio):
    driver = upload_table(make_table(K=K)).navigate("descent")
    driver.change(
        optimizer=optimizer,
        l1_ratio=l1_ratio,
        lam=9,
        degree=2,
        terms="sin1,radius",
        is_balanced=K - 2,
        step_count=25,
    )
    names = {}
    exec(driver.download("py").decode(), names)
    np.testing.assert_allclose(names["history"], driver.runs[0].history, atol=1e-7)
    np.testing.assert_allclose(names["costs"], driver.runs[0].costs, atol=1e-9)


def test_a_scene_file_and_the_csv_keep_categories_and_weights():
    table = make_table()
    driver = upload_table(table).change(is_balanced=1, lam=2, l1_ratio=1).navigate("descent")
    driver.change(plot_axes="3,4", picture="scores", step=5)
    other = Driver("/scenes").upload(driver.download("json"), "scene.json", ops.OpenSceneFile)
    assert (other.cost, other.settings.view.plot_axes) == (driver.cost, (3, 4))
    assert other.split.dataset.categories == driver.split.dataset.categories
    saved = pd.read_csv(io.BytesIO(other.download("data")))
    assert saved.town.tolist() == table.town.replace("=York", "'=York").tolist()
    assert saved["count (row weight)"].tolist() == table["count"].tolist()


def test_cells_of_a_category_and_of_the_weights_can_be_edited():
    driver = upload_table(make_table()).change(editor_row=1)
    data = (
        driver.send(ops.EditCell(0, 1, "2"), ops.EditCell(0, 6, "7.5"))
        .click("Add a row")
        .split.dataset
    )
    assert (data.X[0, 1:3].tolist(), data.weights[[0, -1]].tolist()) == ([0, 1], [7.5, 1])
    assert "“count” in row 1 must be" in driver.send(ops.EditCell(0, 6, "-1")).notices[0]


def test_the_spam_filter_has_the_published_fit_and_reads_a_message():
    driver = Driver("/evaluate?data=spam&view=predict")
    assert "bias −1.700" in driver.text
    assert "gets 82.9% right" in Driver("/data?data=spam").text
    assert measure_message("Make $1,000 MONEY!!!") == (15, 5, 6, 25, 25, 25)
    assert "= 1.000" in driver.type_value("Type a message", "Make $1,000 MONEY!!!").text


def test_a_term_outside_its_domain_names_the_row():
    driver = Driver("/neurons?data=blobs").click("log x₁")
    row = int(np.argmax(driver.split.dataset.X[:, 0] <= 0))
    assert driver.notices[0].startswith(
        f"Row {row + 1} has {driver.split.dataset.X[row, 0]:g}, where “log x₁”"
    )


def test_l1_withholds_intervals_and_explains_a_refused_optimizer():
    assert "no standard errors or intervals" in Driver("/evaluate?view=odds&lam=1&l1=1").text
    assert (
        "Adam cannot be used with an L1"
        in Driver("/?lam=1&l1=1").change(optimizer="adam").notices[0]
    )


@pytest.mark.parametrize(
    ("cells", "choice", "message"),
    [
        ("1 -2 1 1 1 1", {"weight": "c"}, "“c” has “-2” in row 3"),
        ("1 inf 1 1 1 1", {"weight": "c"}, "“c” has an infinite value.*row 3"),
        ("0 0 0 0 0 0", {"weight": "c"}, "Every weight is 0"),
        ("a b c d e f", {}, "“c” cannot be a category: it looks like an identifier"),
        ("a a a a a a", {}, "“c” cannot be a category: it has only one value"),
        ("a b a b a b", {"positive": ("0", "1")}, "Every label of “y” is positive"),
    ],
)
def test_an_unusable_column_is_named(cells, choice, message):
    content = "x,c,y\n" + "".join(f"{i},{cell},{i % 2}\n" for i, cell in enumerate(cells.split()))
    with pytest.raises(InputError, match=message):
        read_selection(content, ("x",) if "weight" in choice else ("x", "c"), "y", **choice)


def test_levels_are_respelled_and_degenerate_tables_are_explained():
    content = (
        "x;c;y\n1;Red;0\n2;red ;1\n3;BLUE;1\n4;blue;1\n5;NA;0\n999,0;red;0\nnone;red;1\n6;red;0\n"
    )
    selection = read_selection(content, ("c", "x"), "y", missing_values=("999", "None", "0"))
    assert (selection.dataset.features, selection.dataset.X[:, 0].tolist()) == (
        ("c=red", "x"),
        [1, 1, 0, 0, 1],
    )
    assert not any(group.is_warning for group in selection.skipped)
    assert "“c”, a level has only one class: “BLUE” (only “1”)" in " ".join(selection.notes)
    wide = read_selection("a,b,c,y\n1,5,2,0\n2,3,7,1\n4,1,1,0\n", ("a", "b", "c"), "y")
    assert "4 terms and only 3 rows" in wide.notes[0]
