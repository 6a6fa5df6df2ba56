"""Accessibility, themes, and what fits on a laptop, a projector and a phone."""

import itertools

import pytest
from playwright.sync_api import expect

from harness.install import AXE_SCRIPT
from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.views.page_layout import get_page_path
from logit_lab.views.registry import PAGES

LIST_VIOLATIONS = """async () => {
  const closed = document.querySelectorAll(".screen details:not([open])");
  for (const details of closed) details.open = true;
  const { violations } = await axe.run(
    { include: ".lab", exclude: ".axes" }, { resultTypes: ["violations"] },
  );
  for (const details of closed) details.open = false;
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 160)}`);
}"""
LIST_OVERFLOWS = """() => [...document.querySelectorAll(".screen > *, .formula, .scrolls")]
  .filter((e) => innerWidth > 900 || !e.matches(".scrolls"))
  .filter((e) => e.scrollWidth > e.clientWidth + 1
    || (innerWidth > 900 && !e.closest(".gallery, .scrolls")
      && (e.scrollHeight > e.clientHeight + 3 || e.getBoundingClientRect().bottom > innerHeight)))
  .map((e) => `${e.className} overflows at ${innerWidth} px`)"""
RECORD_CAPTIONS = """const { fillText } = CanvasRenderingContext2D.prototype;
window.captions = {};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y, maxWidth) {
  const width = Math.min(this.measureText(text).width, maxWidth ?? Infinity);
  if (text.includes("read as")) captions[text] = { x, y, width };
  fillText.call(this, text, x, y, maxWidth);
};"""
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}


@pytest.mark.parametrize("slug", PAGES)
def test_each_view_is_accessible_and_fits_a_laptop_and_a_phone(app_page, slug):
    page, faults = app_page.page, {}
    query = "?data=iris" if slug == "evaluate" else ""  # one tab needs three classes
    app_page.open_path(get_page_path(slug) + query).page.add_script_tag(path=AXE_SCRIPT)
    for tab in PAGES[slug].tabs or [""]:
        page.set_viewport_size(LAPTOP)
        if tab == "row":  # it needs over two features
            app_page.select_radio("Spam")
        if tab:
            # check() would read the clicked element, which the response may give to another tab.
            radio = page.get_by_role("radiogroup", name="View").locator(f"[value='{tab}']")
            radio.click()
            app_page.wait_until_idle()
            expect(radio).to_be_checked()
        faults[tab] = app_page.wait_until_idle().page.evaluate(LIST_OVERFLOWS)
        faults[tab] += page.evaluate(LIST_VIOLATIONS)
        page.set_viewport_size(PHONE)
        faults[tab] += app_page.wait_until_idle().page.evaluate(LIST_OVERFLOWS)
        if tab == "row":
            page.set_viewport_size(LAPTOP)
            app_page.select_radio("Blobs")
    assert {tab: found for tab, found in faults.items() if found} == {}


def test_the_dark_theme_is_accessible_and_a_choice_survives_a_reload(create_app_page):
    app_page = create_app_page(color_scheme="dark").open_path("?scene=step")
    page, tick = app_page.page, app_page.page.locator(".xtick text").first
    expect(app_page.player).to_have_css("background-color", "rgb(20, 22, 31)")
    dark_fill = tick.evaluate("(tick) => tick.style.fill")
    page.add_script_tag(path=AXE_SCRIPT)
    assert page.evaluate(LIST_VIOLATIONS) == []
    for dialog in ("Share", "Export"):
        assert app_page.click_button(dialog).page.evaluate(LIST_VIOLATIONS) == []
        app_page.press_key("Escape")
    page.get_by_label("Menu").click()
    app_page.click_button("Light theme")
    expect(tick).not_to_have_css("fill", dark_fill)
    expect(app_page.reload_page().player).to_have_css("background-color", "rgb(255, 255, 255)")


def test_every_stage_is_presented_by_page_down_and_fits(create_app_page):
    app_page, overflows = create_app_page(reduced_motion="reduce").open_path().press_key("p"), {}
    for name, scene in get_built_in_scenes().items():
        for stage in (each for each in scene.stages if not each.goal):
            expect(app_page.press_key("PageDown").player).to_contain_text(stage.text)
            overflows[name, stage.text] = app_page.page.evaluate(LIST_OVERFLOWS)
    assert {name: found for name, found in overflows.items() if found} == {}


@pytest.fixture
def phone(create_app_page):
    return create_app_page(viewport=PHONE, has_touch=True, is_mobile=True)


@pytest.mark.parametrize(
    ("path", "slider"),
    [("?step=50", "λ"), ("regularization", "λ"), ("boundary?view=beat", "Bias b")],
)
def test_a_phone_shows_the_cost_while_a_slider_moves(phone, tmp_path, path, slider):
    cost, summary = phone.open_path(path).cost, phone.page.locator(".summary")
    phone.get_slider(slider).tap(position={"x": 290, "y": 15})
    assert phone.wait_until_idle().cost != cost
    phone.page.screenshot(path=tmp_path / "phone.png")
    expect(summary).to_contain_text(f"{phone.cost:.4f}")
    expect(summary).to_be_in_viewport(ratio=0.99)
    if path.startswith("?"):  # only the descent has a status line
        expect(phone.page.locator(".footer .status:visible")).to_be_in_viewport(ratio=0.99)
    expect(phone.get_plot()).to_be_in_viewport(ratio=0.9)


def test_a_phone_plays_and_probes_by_touch(phone):
    phone.open_path("?data=moons&degree=3&steps=60").get_button("Play").tap()
    expect(phone.player).to_have_attribute("data-step", "60")
    phone.page.touchscreen.tap(*phone.find_pixel((-1, 0.8)))
    assert phone.wait_until_idle().get_probabilities()[0] > 0.8


def test_the_digit_captions_do_not_overlap_on_a_phone(phone, tmp_path):
    phone.page.add_init_script(RECORD_CAPTIONS)
    phone.open_path("digits?view=mistakes&step=200").page.screenshot(path=tmp_path / "phone.png")
    captions = phone.page.evaluate("Object.values(captions)")
    assert len(captions) > 4
    for first, second in itertools.combinations(captions, 2):
        gap = abs(first["x"] - second["x"]) - (first["width"] + second["width"]) / 2
        assert first["y"] != second["y"] or gap > 2


@pytest.mark.parametrize(("key", "titles"), [("Right", "Landscape 3D"), ("Left", "Loss Code")])
def test_the_focus_stays_on_the_selected_tab_when_another_tab_is_removed(app_page, key, titles):
    tabs = app_page.open_path("?view=row").page.get_by_role("radiogroup", name="View")
    tabs.get_by_label("One row").focus()
    for title in titles.split():
        app_page.press_key(f"Arrow{key}")
        expect(tabs.get_by_label("One row")).to_have_count(0)
        expect(tabs.get_by_label(title)).to_be_checked()
        expect(tabs.get_by_label(title)).to_be_focused(timeout=2_000)
