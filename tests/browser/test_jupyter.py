"""The widget in real JupyterLab."""

from playwright.sync_api import expect

from harness.jupyter import run_all_cells, serve_jupyter
from logit_lab.exports.notebook import encode_notebook

CELLS = (
    "import logit_lab\nfirst = logit_lab.explore_data(data='hours', lr=0.1)\nfirst",
    "second = logit_lab.explore_data(data='moons')\nsecond",
    "second.update_settings(step=9)\nprint('step', first.settings['step'])",
)


def test_two_widgets_are_live_and_separate_and_leave_a_picture(browser, tmp_path):
    (tmp_path / "a.ipynb").write_bytes(encode_notebook(("code", source) for source in CELLS))
    with (
        serve_jupyter(tmp_path) as url,
        browser.new_page(viewport={"width": 1366, "height": 768}) as page,
    ):

        def run_command(name, arguments=None):
            page.evaluate(
                "([name, args]) => jupyterapp.commands.execute(name, args).then(() => {})",
                [name, arguments or {}],
            )

        page.goto(url.format("a.ipynb"))
        run_all_cells(page)
        first, second = (page.get_by_test_id("player").nth(i) for i in (0, 1))
        expect(second).to_have_attribute("data-step", "9")
        expect(first.locator(".xtick text").first).to_be_visible()
        first.get_by_role("button", name="Step forward").click()
        page.keyboard.press("ArrowRight")
        expect(first).to_have_attribute("data-step", "2")
        expect(first).not_to_have_attribute("data-busy", "")
        assert second.get_attribute("data-step") == "9"
        page.locator(".jp-Cell .cm-content").nth(2).click()
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("step 2", exact=True)).to_be_visible()
        run_command("apputils:change-theme", {"theme": "JupyterLab Dark"})
        expect(first).to_have_attribute("data-theme", "dark")
        picture = page.get_by_alt_text("The data and its best fit").first
        expect(picture).to_be_hidden()
        run_command("docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.reload()
        expect(picture).to_be_visible()
