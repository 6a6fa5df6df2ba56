"""The transport, the keyboard and the timeline."""

import pytest
from playwright.sync_api import expect

import core
from core import datasets


def test_the_transport_follows_core_by_mouse_and_keyboard(app_page):
    data = datasets.make_hours()
    run = core.descend(data.X, data.y, 0.1, 50)
    assert (
        "0.6245"
        in app_page.open_path("?data=hours&lr=0.1&steps=50").click_button("Step forward").text
    )
    for key, step in [("ArrowRight", 2), ("Shift+ArrowRight", 12), ("ArrowLeft", 11), ("End", 50)]:
        app_page.press_key(key)
        assert (app_page.step, app_page.cost) == (step, pytest.approx(run.at(step).cost))
    assert app_page.click_button("Step back").step == 49
    app_page.get_slider("Step").fill("20")
    assert app_page.step == 20
    assert app_page.click_button("Rewind").step == 0
    app_page.page.keyboard.press("Space")
    expect(app_page.player).to_have_attribute("data-step", "50")


def test_rows_out_of_view_catch_up_when_playing_stops(app_page):
    path, table = (
        "?classes=5&degree=6&standardize=1&steps=60",
        app_page.page.locator(".side table").first,
    )
    app_page.open_path(f"{path}&step=60")
    expected = table.text_content()
    app_page.open_path(path).get_button("Play").click()
    expect(app_page.player).to_have_attribute("data-step", "60")
    expect(table).to_have_text(expected)


def test_a_slow_motion_is_painted_as_a_draft_and_ends_in_the_full_picture(app_page):
    app_page.open_path("?data=spiral&m=5000&classes=3&degree=3&step=12")
    canvas = app_page.get_plot().locator("canvas").first
    read_picture = "canvas => canvas.toDataURL()"
    full_width, expected = canvas.evaluate("canvas => canvas.width"), canvas.evaluate(read_picture)
    widths = canvas.evaluate("""async (canvas) => {
      const range = document.querySelector(".transport [type=range]");
      const widths = [];
      for (let step = 1; step <= 12; step++) {
        await new Promise(requestAnimationFrame);
        range.valueAsNumber = step;
        range.dispatchEvent(new Event("input"));
        widths.push(canvas.width);
        for (const start = performance.now(); performance.now() - start < 50; );
      }
      return widths;
    }""")
    assert widths[0] == full_width
    assert min(widths) == pytest.approx(full_width / 2, abs=1)
    expect(canvas).to_have_attribute("width", str(full_width))
    assert canvas.evaluate(read_picture) == expected


def test_a_thinned_run_moves_by_exactly_one_step(app_page):
    app_page.open_path("?data=penguins&step=519")
    assert [app_page.click_button("Step forward").step for _ in range(3)] == [520, 521, 522]
    assert [app_page.press_key("ArrowLeft").step for _ in range(2)] == [521, 520]


def test_playing_sends_no_message_and_a_pause_survives_a_reload(app_page):
    messages = []
    app_page.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: messages.append(frame))
    )
    app_page.open_path()
    assert messages
    message_count = len(messages)
    app_page.get_button("Play").click()
    app_page.page.mouse.move(*app_page.find_pixel((1, 0)))
    probabilities = app_page.get_probabilities()
    app_page.page.wait_for_function(
        f"document.querySelector('.lab').dataset.step > {app_page.step + 20}"
    )
    assert app_page.get_probabilities() != probabilities
    assert len(messages) == message_count
    step, cost = app_page.click_button("Pause").step, app_page.cost
    assert app_page.query["step"] == str(step)
    assert (app_page.reload_page().step, app_page.cost) == (step, cost)


def test_space_plays_after_a_click_on_a_button(app_page):
    app_page.open_path("?scene=step").click_button("Next").page.keyboard.press("Space")
    expect(app_page.player).not_to_have_attribute("data-step", "0")
    assert app_page.query["stage"] == "1"


def test_watch_it_train_plays(app_page):
    app_page.open_path("data?steps=30").get_button("Watch it train").click()
    expect(app_page.player).to_have_attribute("data-step", "30")


def test_the_3d_rotation_survives_play(app_page):
    axes = app_page.open_path("?data=hours&view=3d&steps=30").page.locator(
        ".axes:has(.gl-container canvas)"
    )
    get_eye = "(axes) => axes.layout.scene.camera.eye"
    get_marker = "(axes) => axes.parentElement.querySelector('.marker').style.translate"
    eye, marker, box = axes.evaluate(get_eye), axes.evaluate(get_marker), axes.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    app_page.page.mouse.move(x, y)
    app_page.page.mouse.down()
    app_page.page.mouse.move(x + 80, y + 10, steps=4)
    app_page.page.mouse.up()
    rotated_eye = app_page.wait_until_idle() and axes.evaluate(get_eye)
    assert rotated_eye != pytest.approx(eye, abs=0.1)
    assert marker != (marker := axes.evaluate(get_marker))
    app_page.get_button("Play").click()
    expect(app_page.player).to_have_attribute("data-step", "30")
    app_page.wait_until_idle()
    assert axes.evaluate(get_marker) != marker
    assert axes.evaluate(get_eye) == pytest.approx(rotated_eye, abs=0.05)


def test_a_long_run_shows_progress_and_a_change_cancels_it(app_page):
    app_page.open_path("?data=moons&m=5000&degree=3&steps=20&lr=0.01&step=5")
    cost, textbox = app_page.cost, app_page.get_textbox("Run length")
    textbox.fill("100000")
    textbox.press("Enter")
    expect(app_page.page.get_by_role("progressbar")).to_be_visible()
    textbox.fill("30")
    textbox.press("Enter")
    expect(app_page.get_slider("Step")).to_have_attribute("max", "30", timeout=5_000)
    expect(app_page.page.get_by_role("progressbar")).to_have_count(0)
    assert app_page.wait_until_idle().cost == cost
