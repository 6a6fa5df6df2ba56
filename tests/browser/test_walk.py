"""Seeded random walks in a real browser. `--walks N` takes more of them."""

import random
import re

from logit_lab.views.registry import PAGES

ACTION_COUNT, COMPARISON_INTERVAL = 18, 6
CONTROLS = ".screen :is(button:enabled, input:not([type=file]), select, summary, .plot):visible"
# These open a dialog, hide the navigation, or make the run slow.
EXCLUDED_NAMES = re.compile("Share|Export|Present.*|Or paste cells|(Type )?Size|Run length")
# `applyPrecision` prints NaN as a dash.
LIST_INVALID_NUMBERS = """() => [...document.querySelectorAll("[data-slot], [data-p]")]
  .filter((e) => /^–$|NaN|undefined/.test(e.textContent + e.style.getPropertyValue("--fraction")))
  .map((e) => e.parentElement.outerHTML)"""


def use_control(generator, app_page, control):
    tag, kind, name = control.evaluate("(e) => [e.localName, e.type, e.ariaLabel ?? e.innerText]")
    print(app_page.page.url, tag, name)
    if EXCLUDED_NAMES.fullmatch(name):
        return
    if kind == "range":
        control.fill(str(generator.randint(0, int(control.get_attribute("max")))))
    elif kind == "text":
        control.fill(generator.choice(["0", "2", "-1", "1e6", "1e-9", "", "x"]))
        control.press("Enter")
    elif tag == "select":
        control.select_option(index=generator.randrange(control.locator("option").count()))
    elif tag == "div":
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        app_page.page.mouse.click(
            box["x"] + box["width"] * generator.random(),
            box["y"] + box["height"] * generator.random(),
        )
    else:
        control.dispatch_event("click")


def read_screen(app_page):
    app_page.page.mouse.move(0, 0)
    return (
        app_page.wait_until_idle().step,
        app_page.player.get_attribute("data-cost"),
        app_page.page.locator(".screen > :is(.main, .side, .footer)").evaluate_all(
            """(areas) => areas.map((area) => [...area.querySelectorAll("p, td, b, .formula")]
              .filter((e) => !e.closest("[hidden]")).map((e) => e.textContent))"""
        ),
        app_page.page.locator(".screen .control > input").evaluate_all(
            "(inputs) => inputs.map((input) => [input.value, input.checked])"
        ),
    )


def test_a_random_walk_shows_no_nan_and_equals_a_fresh_page(walk_seed, app_page, create_app_page):
    generator, fresh_page = random.Random(walk_seed), create_app_page()
    lessons = [page.title for page in PAGES.values() if page.is_lesson]
    app_page.open_path()
    for _ in range(ACTION_COUNT // COMPARISON_INTERVAL):
        for _ in range(COMPARISON_INTERVAL):
            controls = app_page.player.locator(CONTROLS)
            use_control(generator, app_page, controls.nth(generator.randrange(controls.count())))
            if app_page.wait_until_idle().get_button("Pause").count():
                app_page.click_button("Pause")
            assert app_page.page.evaluate(LIST_INVALID_NUMBERS) == []
        expected = read_screen(app_page)
        fresh_page.page.goto(app_page.page.evaluate("location.href"))
        assert read_screen(fresh_page) == expected
        app_page.follow_link(generator.choice(lessons))
