"""What only a browser shows of a stage: its motion, the drawn guess, and the second window."""

from playwright.sync_api import expect

RECORD_PICTURES = """() => {
  window.pictures = new Set();
  const canvas = document.querySelector(".main canvas");
  const record = () => { pictures.add(canvas.toDataURL()); requestAnimationFrame(record); };
  record();
}"""


def test_an_answer_moves_the_picture_and_a_range_of_steps_plays(app_page):
    app_page.open_path("?scene=entropy&stage=1&present=1").page.evaluate(RECORD_PICTURES)
    app_page.press_key("PageDown")
    assert app_page.page.evaluate("pictures.size") > 4
    app_page.open_path("?scene=xor&present=1").drag_pointer((-1, -1), (1, 1))
    app_page.page.keyboard.press("PageDown")
    app_page.page.wait_for_function(
        "/^[1-9]\\d?$/.test(document.querySelector('.lab').dataset.step)"
    )
    assert (app_page.wait_until_idle().step, app_page.query["step"]) == (300, "300")


def test_the_second_window_has_the_notes_and_the_next_stage_and_takes_the_clicker(app_page):
    app_page.open_path("?scene=tasks&present=1")
    with app_page.page.expect_popup() as opened:
        app_page.click_button("Notes")
    popup = opened.value
    expect(popup.locator("main")).to_contain_text("This is linear regression")
    expect(popup.locator("main")).to_contain_text("What shape should the prediction have?")
    expect(popup.locator("canvas[width]")).to_be_visible()
    assert "linear regression" not in app_page.text
    popup.keyboard.press("PageDown")
    expect(app_page.player).to_contain_text("What shape should the prediction have?")
