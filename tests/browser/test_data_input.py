"""Uploads, pasted cells, drawing and the cell editor."""

import pytest
from driver import Driver
from playwright.sync_api import expect


def test_an_upload_is_fitted_and_can_be_undone(app_page, create_app_page, csv_content):
    cost = app_page.open_path("data").cost
    expected = pytest.approx(Driver("/data").upload(csv_content).cost)
    assert app_page.upload_file("private.csv", csv_content).cost == expected
    assert "private" not in create_app_page().open_path("data?data=upload").text
    assert app_page.click_button("Undo").cost == cost
    assert app_page.click_button("Redo").cost == expected
    assert app_page.reload_page().cost == expected


def test_pasted_cells_are_read(app_page, csv_content):
    dialog = app_page.open_path("data").click_button("Or paste cells").page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(csv_content.decode().replace(",", "\t"))
    assert "a: 30 b: 30" in app_page.click_button("Use these cells").text
    expect(dialog).to_have_count(0)


def test_markup_in_a_file_stays_text(app_page, csv_content):
    markup = "<img src=x>"
    app_page.open_path("data").upload_file(
        markup, csv_content.replace(b",a\n", f",{markup}\n".encode())
    )
    expect(app_page.get_plot().locator(".legend")).to_contain_text(markup)
    assert markup in app_page.text
    expect(app_page.page.locator("img[src=x]")).to_have_count(0)


def test_the_drawing_tools_edit_an_empty_plane(app_page):
    app_page.open_path("data").click_button("Empty plane").click_point((-2, 0)).click_point((1, 1))
    assert "class 0: 2 class 1: 1 " in app_page.select_radio("class 1").click_point((2, 0)).text
    assert "class 1: 1 " not in app_page.select_radio("Spray").drag_pointer((-3, -3), (3, -3)).text
    cost = app_page.cost
    assert (
        app_page.select_radio("Move").drag_pointer((-2, 0), (0, -3.8), release=False).cost != cost
    )
    app_page.page.mouse.up()
    assert app_page.click_button("Undo").cost == cost
    assert "class 0: 1 " in app_page.select_radio("Erase").click_point((1, 1)).text


def test_the_cell_editor_keeps_its_scroll_position_and_focus(app_page):
    cost = app_page.open_path("data").click_button("Edit exact values").cost
    cells = app_page.page.get_by_role("textbox", name=", row 45")
    cells.first.fill("6.5")
    box = cells.first.bounding_box()
    assert app_page.page.locator(".editor .scrolls").evaluate("(table) => table.scrollTop") > 0
    assert app_page.press_key("Tab").cost != cost
    expect(cells.first).to_have_value("6.5")
    assert cells.first.bounding_box() == pytest.approx(box, abs=3)
    expect(cells.last).to_be_focused()
    assert app_page.click_button("Undo").cost == cost
    expect(cells.first).not_to_have_value("6.5")
