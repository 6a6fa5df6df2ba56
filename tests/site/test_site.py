"""The static site, built once and driven in Chromium from a plain file server."""

import gzip
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import host_parity
import openpyxl
import pytest
from driver import Driver
from playwright.sync_api import expect

import core
from harness.app_page import AppPage
from harness.file_server import serve_directory
from harness.server import ROOT
from logit_lab.cli.main import main
from logit_lab.views.registry import PAGES

SITE_PATH, LECTURE_PATH = "courses/ml", "courses/ml-lecture"
PYTHON_FILES = "**/python/*"
DISABLE_SERVICE_WORKER = "delete Navigator.prototype.serviceWorker"


@pytest.fixture(scope="module")
def root_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("www")
    main(["export", "--site", str(directory / SITE_PATH)])
    main(
        [
            "export",
            str(ROOT / "tests/stored/scenes-1.json"),
            "--site",
            str(directory / LECTURE_PATH),
        ]
    )
    return directory


@pytest.fixture(scope="module")
def file_server(root_directory):
    with serve_directory(root_directory) as server:
        yield server


@pytest.fixture
def site(browser, file_server):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        app_page = AppPage(context.new_page(), f"{file_server.url}/{SITE_PATH}")
        yield app_page
    expected_errors = "Failed to load resource|answered 503"  # in tests of failure and cancellation
    assert [error for error in app_page.errors if not re.search(expected_errors, error)] == []
    assert all(url.startswith(("http://127.0.0.1", "blob:", "data:")) for url in app_page.requests)


def wait_until_live(site):
    expect(site.player).to_have_attribute("data-live", "", timeout=90_000)
    return site.wait_until_idle()


def wait_until_cached(site):
    site.page.evaluate("navigator.serviceWorker.ready.then(() => {})")


def test_pyodide_gives_the_same_costs_and_weights(root_directory):
    code = (
        "import json, host_parity\n"
        "from logit_lab.hosts.pyodide.bridge import create_session\n"
        "print(json.dumps(host_parity.compute_numbers(create_session('/').host)))"
    )
    (python_directory,) = (root_directory / SITE_PATH).glob("assets-*/python")
    command = ["node", "tests/site/run_in_pyodide.js", python_directory]
    actual = json.loads(subprocess.check_output(command, cwd=ROOT, input=code.encode()))
    expected = host_parity.compute_numbers(None)
    assert sum(map(len, expected.values())) > 1000
    assert actual.keys() == expected.keys()
    assert [
        key for key in expected if actual[key] != pytest.approx(expected[key], 1e-9, 1e-9)
    ] == []


def test_the_snapshot_is_restored_in_an_engine_without_the_trampoline(root_directory):
    code = "import core; print(core.fit([[0], [1], [2], [3]], [0, 1, 0, 1]).cost)"
    (python_directory,) = (root_directory / SITE_PATH).glob("assets-*/python")
    command = ["node", "tests/site/run_in_pyodide.js", python_directory, "--without-trampoline"]
    notice, cost = subprocess.check_output(command, cwd=ROOT, input=code, text=True).splitlines()
    assert notice == "The trampoline was refused."
    assert float(cost) == pytest.approx(core.fit([[0], [1], [2], [3]], [0, 1, 0, 1]).cost)


def test_the_snapshot_holds_no_path_of_the_machine_that_built_it(root_directory):
    (path,) = (root_directory / SITE_PATH).glob("assets-*/python/snapshot.bin")
    memory = gzip.decompress(path.read_bytes())
    assert b"/lib/python3.14/logit_lab/session/session.py" in memory
    for text in (f"{ROOT}/", f"{Path.home()}/.cache", "snapshot.js", os.environ["PATH"]):
        assert text.encode() not in memory


def test_a_failed_download_of_the_deferred_modules_is_reported_and_tried_again(site):
    site.page.add_init_script(DISABLE_SERVICE_WORKER)
    site.page.context.route("**/deferred.pack.bin", lambda route: route.fulfill(status=503))
    content = b"zeta,y\n1,a\n2,b\n3,a\n4,b\n"
    wait_until_live(site.open_path("data/")).upload_file("t.csv", content)
    assert "could not be loaded. Check the connection" in site.text
    site.page.context.unroute("**/deferred.pack.bin")
    assert "zeta" in site.upload_file("u.csv", content).text


def test_the_full_plotly_is_loaded_only_for_a_3d_plot(site):
    def list_plotly_scripts():
        return [url.rpartition("/")[2] for url in site.requests if "/plotly" in url]

    site.page.add_init_script(DISABLE_SERVICE_WORKER)
    wait_until_live(site.open_path(""))
    expect(site.page.locator(".axes .xtick").first).to_be_attached()
    assert list_plotly_scripts() == ["plotly-basic.min.js.bin"]
    site.select_radio("Landscape").select_radio("3D")
    expect(site.page.locator(".axes .gl-container canvas")).to_be_visible()
    assert list_plotly_scripts() == ["plotly-basic.min.js.bin", "plotly.min.js.bin"]


def test_it_plays_before_python_and_keeps_a_change_through_a_failed_load(site):
    site.page.context.route(PYTHON_FILES, lambda route: route.fulfill(status=503))
    site.open_path("")
    expect(site.page.get_by_role("alert")).to_contain_text("the server answered 503")
    site.follow_link("Scenes").click_button("Larger steps")
    assert site.query["scene"] == "toolarge"
    site.get_button("Rewind").click()
    site.get_button("Play").click()
    expect(site.player).to_have_attribute("data-step", "40")
    site.get_textbox("Type Learning rate").fill("0.5")
    site.page.keyboard.press("Enter")
    site.page.context.unroute(PYTHON_FILES)
    site.get_button("Retry").click()
    expected = Driver("/?scene=toolarge").seek(40).change(learning_rate=0.5)
    assert wait_until_live(site).cost == pytest.approx(expected.cost, rel=1e-9)
    assert (site.step, site.query["lr"]) == (40, "0.5")


def test_every_page_upload_and_export_works_offline(site, root_directory):
    with serve_directory(root_directory) as server:
        site.url = f"{server.url}/{SITE_PATH}"
        wait_until_cached(site.open_path("sigmoid/"))
    wait_until_live(site.open_path("data/?test=0"))
    assert "never leaves this device" in site.text
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ("größe", "v", "kind"),
        *((i * 0.7 % 5, i * i % 7, "ab"[i % 2]) for i in range(30)),
    ]:
        workbook.active.append(row)
    workbook.save(file)
    expected = Driver("/data").upload(file.getvalue(), "t.xlsx")
    assert site.upload_file("t.xlsx", file.getvalue()).cost == pytest.approx(
        expected.cost, rel=1e-9
    )
    text = "größe;v;kind\n" + "".join(
        f"{i * 3 % 7},5;{i * i % 7};{'äb'[i % 2]}\n" for i in range(30)
    )
    site.upload_file("t.csv", text.encode("cp1252"))
    assert "größe" in wait_until_live(site.reload_page()).text
    for page in PAGES.values():
        site.follow_link(page.title)
        expect(site.page.locator("canvas[width]").first).to_be_visible()
    site.follow_link("Descent").select_radio("Code").page.get_by_text(
        "The library's own source"
    ).click()
    assert "def gradient_descent" in site.text
    assert (
        "/courses/ml/?v=2&data=upload"
        in site.click_button("Share").get_textbox("Link").input_value()
    )
    site.click_button("Close").click_button("Export")
    assert b"def compute_gradient" in site.download_file("NumPy script")
    assert b"plotly.js v" in site.download_file("Web page")
    assert site.download_file("PNG").startswith(b"\x89PNG")
    assert site.errors == []


def test_a_newer_request_supersedes_a_long_one_and_the_limit_names_the_local_app(site):
    wait_until_live(site.open_path("?m=3000&steps=10"))
    site.get_textbox("Run length").fill("90000")
    site.page.keyboard.press("Enter")
    assert "installed on your computer" in site.wait_until_idle().text
    site.get_textbox("Run length").fill("55000")
    site.page.keyboard.press("Enter")
    expect(site.page.get_by_text("Working…")).to_be_visible()
    site.get_slider("Step").evaluate(
        """(range) => new MutationObserver(() => { range.dataset.history += ` ${range.max}`; })
          .observe(range, { attributeFilter: ["max"] })"""
    )
    site.type_value("Run length", 30)
    assert set(site.get_slider("Step").get_attribute("data-history").split()[1:]) == {"30"}


def test_a_lecture_site_opens_on_it_and_keeps_its_own_work_and_cache(site, file_server):
    wait_until_live(site.open_path("data/")).upload_file("t.csv", b"zeta,y\n1,a\n2,b\n3,a\n4,b\n")
    wait_until_cached(site)
    site.url = f"{file_server.url}/{LECTURE_PATH}"
    assert ("Homework" in site.open_path("").text, round(site.cost, 4)) == (True, 0.6245)
    assert "2 / 2" in site.press_key("PageDown").press_key("PageDown").text
    wait_until_cached(wait_until_live(site))
    assert "zeta" not in site.follow_link("Your data").text
    assert len(site.page.evaluate("caches.keys()")) == 2
    assert len(site.page.evaluate("indexedDB.databases()")) == 2


def test_a_republished_site_replaces_the_cached_one(site, root_directory, file_server):
    directory = root_directory / "republished"
    shutil.copytree(root_directory / LECTURE_PATH, directory)
    site.url = f"{file_server.url}/republished"
    wait_until_cached(site.open_path(""))
    (old_cache,) = site.page.evaluate("caches.keys()")
    main(["export", "--site", str(directory)])
    assert not list(directory.rglob("*lecture*"))
    assert "Homework" not in wait_until_live(site.open_path("")).text
    wait_for_replacement = """async (old) => {
      const deadline = performance.now() + 60_000;
      while ((await caches.has(old)) && performance.now() < deadline) {
        await new Promise(requestAnimationFrame);
      }
      return caches.keys();
    }"""
    (new_cache,) = site.page.evaluate(wait_for_replacement, old_cache)
    assert new_cache != old_cache
