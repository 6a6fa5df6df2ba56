"""The address, the history, and input on a slow connection."""

from playwright.sync_api import expect

ADD_LATENCY = """const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) {
  const copy = data.slice();
  setTimeout(() => send.call(this, copy), 600);
};"""


def test_back_and_forward_restore_the_page_and_its_address(app_page):
    page = app_page.page
    cost = app_page.open_path("?step=9").select_radio("Moons").type_value("Type Degree", 3).cost
    descent_url = page.evaluate("location.href")
    assert app_page.follow_link("Your data").query["data"] == "moons"
    app_page.follow_link("Softmax").page.go_back()
    expect(page).to_have_title("Your data · Logit Lab")
    page.go_back()
    expect(page).to_have_title("Descent · Logit Lab")
    assert (app_page.wait_until_idle().step, app_page.cost) == (9, cost)
    expect(page).to_have_url(descent_url)
    page.go_forward()
    expect(page).to_have_title("Your data · Logit Lab")
    assert app_page.reload_page().query["data"] == "moons"
    page.go_forward()
    expect(page).to_have_title("Softmax · Logit Lab")


def test_typed_scores_all_arrive_despite_latency(app_page):
    app_page.page.add_init_script(ADD_LATENCY)
    textboxes = [app_page.get_textbox(f"Type Score z{index}") for index in "₀₁₂"]
    app_page.open_path("softmax")
    for textbox, text in zip(textboxes, "345", strict=True):
        textbox.select_text()
        textbox.press(text, delay=250)
        textbox.press("Enter")
    assert app_page.wait_until_idle().query["z"] == "3,4,5"
    assert [textbox.input_value() for textbox in textboxes] == ["3", "4", "5"]


def test_ten_page_downs_move_ten_stages_despite_latency(app_page):
    app_page.page.add_init_script(ADD_LATENCY)
    app_page.open_path("?scene=tasks&present=1")
    for _ in range(10):
        app_page.page.keyboard.press("PageDown", delay=120)
    assert {"scene": "odds", "stage": "3"}.items() <= app_page.wait_until_idle().query.items()


def test_a_double_click_removes_one_scene(app_page):
    app_page.open_path("scenes")
    for title in ("Softmax", "One step by hand"):
        app_page.click_button(f"Add {title} to my scenes")
    app_page.get_button("Remove: Softmax").hover()
    for click_count in (1, 2):  # the list is updated between the two clicks
        app_page.page.mouse.down(click_count=click_count)
        app_page.page.mouse.up(click_count=click_count)
        app_page.wait_until_idle()
    expect(app_page.page.locator(".own li")).to_contain_text(["One step by hand"])
    expect(app_page.page.locator(".own li")).to_have_count(1)
