"""The visitor's work in IndexedDB, and its restoration into a new session."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.server import STREAMLIT, find_free_port, run_server_process, serve_app

GOLDEN_PATH = Path(__file__).parents[1] / "stored" / "browser-storage-1.json"
# Reads the store, after writing `entries` to it. A blob is a string of UTF-8.
ACCESS_STORE = """async (entries) => {
  const waitFor = (request) => new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
  });
  const opening = indexedDB.open("logit-lab:/");
  opening.onupgradeneeded = () => opening.result.createObjectStore("work");
  const store = (await waitFor(opening)).transaction("work", "readwrite").objectStore("work");
  for (const [key, value] of Object.entries(entries)) {
    store.put(key === "index" ? value : new TextEncoder().encode(value), key);
  }
  const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(waitFor));
  await new Promise((resolve) => { store.transaction.oncomplete = resolve; });
  return Object.fromEntries(
    keys.map((key, i) => [key, key === "index" ? values[i] : new TextDecoder().decode(values[i])]),
  );
}"""
STORAGE_FAULTS = {
    "is blocked": "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }",
    "is full": "IDBObjectStore.prototype.put = () => { throw new QuotaExceededError() }",
}


def create_work(app_page, csv_content):
    """Make a drawing, an upload, a pinned run and a scene."""
    app_page.open_path("data?data=hours").click_button("Empty plane").click_point((-2, 0))
    app_page.select_radio("class 1").click_point((2, 0)).upload_file("sizes.csv", csv_content)
    app_page.follow_link("Descent").page.get_by_text("Overlays and pinned runs").click()
    app_page.click_button("Pin this run").type_value("Type Learning rate", 0.02).click_button(
        "Step forward"
    )
    app_page.click_button("Share").type_value("Title", "Stored scene").click_button(
        "Add to my scenes"
    )
    return app_page.press_key("Escape")


def assert_work_is_present(app_page):
    assert "a: 30 b: 30" in app_page.follow_link("Your data").select_radio("sizes.csv").text
    assert "60 used" in app_page.text  # the source file, which is read again
    assert "class 0: 1 class 1: 1" in app_page.select_radio("Drawing").text
    assert "sizes.csv 60 rows" in app_page.follow_link("Scenes").click_button("Stored scene").text


def assert_run_is_restored(app_page, cost):
    assert (
        app_page.click_button("Step back").click_button("Step forward").step,
        app_page.cost,
    ) == (1, cost)
    expect(app_page.get_plot().locator(".legend")).to_contain_text("A: α =")
    assert_work_is_present(app_page)


def test_work_survives_a_reload_until_it_is_deleted(app_page, csv_content):
    cost = create_work(app_page, csv_content).cost
    assert_run_is_restored(app_page.reload_page(), cost)
    app_page.page.get_by_label("Menu").click()
    app_page.click_button("Delete stored work").click_button("Delete")
    assert set(app_page.page.evaluate(ACCESS_STORE, {})) <= {"index"}
    assert "sizes.csv" not in app_page.reload_page().follow_link("Your data").page.content()
    assert "Stored scene" not in app_page.follow_link("Scenes").text


def test_work_survives_a_server_restart(create_app_page, exit_stack, csv_content):
    port = find_free_port()
    command = [*STREAMLIT, "app.py", f"--server.port={port}", "--server.headless=true"]
    with run_server_process(command, port) as server:
        app_page = create_app_page(server.url)
        cost = create_work(app_page, csv_content).cost
    expect(app_page.player).to_contain_text("No server")
    app_page.get_button("Step forward").click()
    assert app_page.step == 2
    app_page.get_button("Step back").click()
    exit_stack.enter_context(run_server_process(command, port))
    expect(app_page.player).not_to_contain_text("No server", timeout=60_000)
    assert_run_is_restored(app_page.wait_until_idle(), cost)
    app_page.discard_errors("WebSocket|Client Error|when disconnected")


@pytest.mark.parametrize("session_ttl", [0, 120])
def test_work_and_input_survive_a_lost_connection(
    create_app_page, exit_stack, csv_content, session_ttl
):
    server = exit_stack.enter_context(serve_app(f"--server.disconnectedSessionTTL={session_ttl}"))
    app_page = create_app_page(server.url)
    app_page.page.add_init_script(
        """const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (data) {
          window.socket = this;
          send.call(this, data);
        };"""
    )
    cost = create_work(app_page, csv_content).cost
    app_page.page.context.set_offline(True)
    app_page.page.evaluate("socket.close()")
    expect(app_page.player).to_contain_text("No server")
    app_page.get_textbox("Run length").fill("77")
    app_page.get_textbox("Run length").press("Enter")
    app_page.page.context.set_offline(False)
    expect(app_page.get_slider("Step")).to_have_attribute("max", "77")
    assert_run_is_restored(app_page, cost)
    app_page.discard_errors("WebSocket|Client Error|when disconnected")


def test_two_tabs_keep_their_own_uploads_and_share_scenes(app_page, create_app_page, csv_content):
    tabs = {"Softmax": app_page, "One step by hand": create_app_page(context=app_page.page.context)}
    for tab in tabs.values():
        tab.open_path("data")
    for index, (title, tab) in enumerate(tabs.items()):
        tab.upload_file(f"tab{index}.csv", csv_content).follow_link("Scenes")
        tab.click_button(f"Add {title} to my scenes").follow_link("Your data")
    for index, tab in enumerate(tabs.values()):
        assert set(re.findall(r"tab\d", tab.reload_page().text)) == {f"tab{index}"}
        expect(tab.follow_link("Scenes").page.locator(".own li")).to_have_count(2)


@pytest.mark.parametrize("cause", STORAGE_FAULTS)
def test_a_storage_failure_is_reported(app_page, csv_content, cause):
    app_page.page.add_init_script(STORAGE_FAULTS[cause])
    assert cause not in app_page.open_path("data").text
    assert f"storage {cause}" in app_page.upload_file("sizes.csv", csv_content).text
    assert "a: 30 b: 30" in app_page.text


def test_work_stored_in_format_1_is_restored(app_page):
    app_page.page.goto(f"{app_page.url}/_stcore/health")
    app_page.page.evaluate(ACCESS_STORE, json.loads(GOLDEN_PATH.read_text()))
    app_page.discard_errors("404")  # the favicon of that page
    assert_work_is_present(app_page.open_path())


def test_a_30_mb_scene_file_opens_and_survives_a_reload(app_page, csv_content):
    app_page.open_path("data").upload_file("sizes.csv", csv_content).follow_link("Descent")
    content = app_page.click_button("Share").download_file("Save scene file")
    app_page.press_key("Escape").follow_link("Scenes")
    # Padding inside the document, so that every chunk is needed.
    app_page.upload_file("large.json", b"{" + b" " * 30 * 2**20 + content[1:])
    assert "sizes.csv 60 rows" in app_page.text
    assert "sizes.csv 60 rows" in app_page.reload_page().text
