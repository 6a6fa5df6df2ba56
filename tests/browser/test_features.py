"""Wide data, chosen terms and hand-placed units, in the browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

import core
from core.datasets import generate_sample
from core.derived_terms import DERIVED_TERMS
from logit_lab.datasets.catalog import load_bundled_dataset


def test_the_probe_on_a_slice_with_derived_terms_matches_core(app_page):
    data, terms = load_bundled_dataset("iris"), list(DERIVED_TERMS)
    app_page.open_path(
        f"data?data=iris&columns=0,1,2,3&lam=1&terms={','.join(terms)}&axes=2,0&at=6,2.9,4,1.6&probe=4.8,6.1"
    )
    expected = core.fit(data.X, data.y, 1, standardize=True, terms=terms).predict_proba(
        [[6.1, 2.9, 4.8, 1.6]]
    )
    np.testing.assert_allclose(app_page.get_probabilities(), expected[0], atol=1e-7)


def test_each_keystroke_of_a_message_moves_the_probability(app_page):
    app_page.open_path("?data=spam&view=row&step=300")
    box = app_page.get_textbox("Type a message")
    box.press_sequentially("hello there")
    expect(app_page.player).to_contain_text("σ(−1.700) = 0.154")
    box.press_sequentially(" $$")
    expect(app_page.player).to_contain_text("= 1.000")
    expect(box).to_have_value("hello there $$")


def test_a_click_on_a_thumbnail_adds_its_term(app_page):
    app_page.open_path("neurons?data=xor&lam=1&steps=2000&step=2000").click_point(
        (3, -4.5), "terms"
    )
    data = generate_sample("xor")
    assert app_page.query["terms"] == "x1x2"
    assert app_page.cost == pytest.approx(core.fit(data.X, data.y, 1, terms=["x1x2"]).cost)


def test_dragging_a_handle_solves_xor(app_page):
    app_page.open_path("neurons?view=two&step=60&units=-1.3,-0.3,0.3,1.3,-0.3,-1.3,-0.3,0.3")
    cost = app_page.cost
    app_page.drag_pointer((-0.3, 0.3), (1.3, 0.3))
    assert app_page.cost < 0.1 < cost


def test_a_large_table_and_its_columns_outlast_a_reload(app_page):
    rng = np.random.default_rng(0)
    cells = np.column_stack(
        [
            rng.integers(9, size=(9_000, 60)),
            rng.choice(["a", "b", "c"], 9_000),
            rng.integers(2, size=9_000),
        ]
    )
    header = ",".join([*(f"c{j}" for j in range(60)), "group", "label"])
    app_page.open_path("data").upload_file(
        "wide.csv", "\n".join([header, *map(",".join, cells)]).encode()
    )
    app_page.page.get_by_text("All columns").click()
    app_page.click_button("Use all 61 usable columns")
    app_page.page.get_by_label("Reference level of group").select_option(label="against c")
    cost = app_page.wait_until_idle().cost
    assert app_page.reload_page().cost == cost
    assert "group=a" in app_page.text
