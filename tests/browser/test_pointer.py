"""Slider drags, gestures, the probe and the zoom."""

import numpy as np
import pytest
from driver import Driver

import core
from core import datasets

HAS_BOUNDARY_INK = """(canvas, [x, y]) => {
  const { left, top } = canvas.getBoundingClientRect();
  const { data } = canvas.getContext("2d").getImageData(x - left - 1, y - top - 1, 3, 3);
  return [...Array(9).keys()].some((i) => data[4 * i + 3] > 200 && data[4 * i + 2] < 70);
}"""


def test_a_slider_drag_retrains_before_release_and_is_one_undo_step(app_page):
    cost, mouse = app_page.open_path("?step=7").cost, app_page.page.mouse
    box = app_page.get_slider("λ").bounding_box()
    mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 8)
    mouse.down()
    mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 8, steps=6)
    assert app_page.wait_until_idle().step == 7
    assert app_page.cost != cost
    mouse.up()
    expected = Driver(f"/?step=7&lam={app_page.wait_until_idle().query['lam']}").cost
    assert app_page.cost == pytest.approx(expected)
    assert app_page.press_key("Control+z").cost == cost
    assert app_page.press_key("Control+Shift+Z").cost == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "K", "degree", "standardize"), [("spiral", 5, 6, 1), ("moons", 2, 3, 0)]
)
def test_the_probe_agrees_with_core(app_page, shape, K, degree, standardize):
    data = datasets.generate_sample(shape, classes=K)
    model = core.descend(data.X, data.y, 0.1, 40, 2, degree, bool(standardize)).at(40)
    app_page.open_path(
        f"?data={shape}&classes={K}&degree={degree}&standardize={standardize}&lr=0.1&lam=2&step=40"
    )
    app_page.click_point(data.X[3]).page.mouse.move(0, 0)
    point = [float(value) for value in app_page.query["probe"].split(",")]
    np.testing.assert_allclose(point, data.X[3], atol=0.03)
    np.testing.assert_allclose(
        app_page.get_probabilities(), model.predict_proba([point])[0], atol=1e-12
    )


def test_the_boundary_is_drawn_at_zero_score(app_page):
    data = Driver("/?data=cancer").split.dataset
    model = core.descend(data.X, data.y, 1, 200, standardize=True).at(200)
    x = -(model.bias + model.weights[1] * 36) / model.weights[0]
    canvas = app_page.open_path("?data=cancer&lr=1&step=200").get_plot().locator("canvas")
    assert canvas.evaluate(HAS_BOUNDARY_INK, app_page.find_pixel((x, 36)))
    assert not canvas.evaluate(HAS_BOUNDARY_INK, app_page.find_pixel((x + 0.5, 36)))


def test_a_zoom_is_saved_in_a_link_and_a_double_click_resets_it(app_page, create_app_page):
    original = app_page.open_path().find_pixel((1.5, 0))
    zoomed = app_page.drag_pointer((0, -1), (2, 1)).find_pixel((1.5, 0))
    assert zoomed != pytest.approx(original, abs=20)
    recipient = create_app_page().open_path("?" + app_page.get_share_link().partition("?")[2])
    assert recipient.find_pixel((1.5, 0)) == pytest.approx(zoomed, abs=1)
    recipient.page.mouse.dblclick(*zoomed)
    assert recipient.wait_until_idle().find_pixel((1.5, 0)) == pytest.approx(original, abs=1)


def test_handles_follow_a_drag(app_page):
    app_page.open_path("boundary").drag_pointer((0, 2), (0, 1))
    assert [float(w) for w in app_page.query["w"].split(",")] == pytest.approx([1, 2, -2], abs=0.05)
    assert (
        "= 1.609"
        in app_page.open_path("loss?view=one").drag_pointer((0.8, 1), (0.2, 1), "losses").text
    )


def test_a_click_on_a_clipped_handle_changes_nothing(app_page):
    path = "softmax?z=20,1,0"
    x, y = Driver(f"/{path}").get_plot("z").gestures[0].handle
    assert y < 20
    query = app_page.open_path(path).query
    assert app_page.click_point((x, y - 0.1), "z").query == query
    assert app_page.drag_pointer((x, y - 0.1), (x, 2), "z").query["z"] != query["z"]


def test_a_digit_drawn_on_the_pad_is_read(app_page):
    app_page.open_path("digits?step=200").select_radio("Draw a digit")
    for start, end in [
        ((0.25, 0.85), (0.75, 0.85)),
        ((0.75, 0.85), (0.42, 0.12)),
        ((0.38, 0.5), (0.78, 0.5)),
    ]:
        app_page.drag_pointer(start, end, "pad")
    assert "It reads 7" in app_page.text
    assert "It reads 7" in app_page.reload_page().text


def test_the_keyboard_pins_the_probe(app_page):
    app_page.open_path("?step=100").get_plot().focus()
    for key in ("Enter", "ArrowLeft", "Enter"):
        app_page.press_key(key)
    assert sum(app_page.get_probabilities()) == pytest.approx(1)
    assert (app_page.step, "probe" in app_page.query) == (100, True)
