"""Drives the app and the site in Firefox and WebKit.

`make browsers` runs it under a virtual display.
"""

import json
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

import core
from harness.file_server import serve_directory
from harness.server import ROOT, serve_app
from logit_lab.datasets.catalog import load_feature_subset
from logit_lab.exports.tables import export_dataset
from logit_lab.publishing.site import write_site
from logit_lab.views.registry import PAGES

TOOLS_DIRECTORY = ROOT / ".tools"
RECORD_EVENTS = """
window.errors = []; window.downloads = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
HTMLAnchorElement.prototype.click = async function () {
  const click = new MouseEvent("click", {bubbles: true, cancelable: true});
  if (!this.download) return this.dispatchEvent(click);
  downloads.push([this.download, (await (await fetch(this.href)).blob()).size]);
};"""
UPLOAD_FILE = """
const transfer = new DataTransfer(), input = document.querySelector("[type=file]");
transfer.items.add(new File([arguments[0]], "penguins.csv"));
input.files = transfer.files;
input.dispatchEvent(new Event("change"));"""


def launch_firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    service = webdriver.FirefoxService(str(TOOLS_DIRECTORY / "geckodriver" / "bin" / "geckodriver"))
    return webdriver.Firefox(options, service)


def launch_webkit() -> WebDriver:
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


def check_host(driver: WebDriver, url: str, screenshot_path: Path) -> None:
    def wait_until(condition: str) -> None:
        message = f"Timed out waiting for: {condition}"
        WebDriverWait(driver, 120, 0.05).until(
            lambda _: driver.execute_script(f"return Boolean({condition})"), message
        )

    def wait_until_idle() -> None:
        wait_until("document.querySelector('.lab[data-live][data-step]:not([data-busy])')")

    def click_element(name: str) -> None:
        path = f"//*[self::a or self::button][contains(., '{name}') or @aria-label = '{name}']"
        driver.execute_script("arguments[0].click()", driver.find_element("xpath", path))
        wait_until_idle()

    def read_cost() -> float:
        return float(
            driver.find_element("css selector", ".lab").get_attribute("data-cost") or "nan"
        )

    data = load_feature_subset("penguins")
    driver.get(f"{url}/data")
    wait_until_idle()
    driver.execute_script(UPLOAD_FILE, export_dataset(data).decode())
    wait_until("location.search.includes('data=upload')")
    wait_until_idle()
    driver.refresh()
    wait_until_idle()
    driver.execute_script(RECORD_EVENTS)
    assert abs(read_cost() - core.fit(data.X, data.y).cost) < 1e-8, (
        "The stored upload's cost differs."
    )
    for slug, page in PAGES.items():
        click_element(page.title)
        wait_until("document.querySelector('canvas[width]')")
        assert urlsplit(driver.current_url).path.strip("/") == slug.removeprefix("descent")
    click_element("Descent")
    click_element("Play")
    wait_until("document.querySelector('.lab').dataset.cost < 0.13")
    driver.save_screenshot(screenshot_path)
    click_element("Export")
    for count, name in enumerate(("PNG", "SVG", "GIF", "Web page", "NumPy script"), start=1):
        click_element(name)
        wait_until(f"downloads.length == {count} && downloads.at(-1)[1] > 1000")
    if isinstance(driver, webdriver.WebKitGTK):
        print("   MP4 is not tried: WebKitGTK crashes in any page that uses a VideoEncoder.")
    else:
        alert = "document.querySelector('dialog [role=alert]').textContent"
        click_element("MP4")
        wait_until(f"downloads.length == 6 || {alert}")
        print("   MP4:", driver.execute_script(f"return downloads[5] ?? {alert}"))
    errors = driver.execute_script("return errors")
    assert not errors, json.dumps(errors)


def main(names: list[str]) -> None:
    launchers: dict[str, Callable[[], WebDriver]] = {
        "firefox": launch_firefox,
        "webkit": launch_webkit,
    }
    with TemporaryDirectory() as directory, serve_app() as app:
        write_site([], Path(directory), False)
        with serve_directory(Path(directory)) as site:
            for name in names or launchers:
                for host, server in (("app", app), ("site", site)):
                    start = time.monotonic()
                    with launchers[name]() as driver:
                        driver.set_window_size(1366, 850)
                        check_host(driver, server.url, TOOLS_DIRECTORY / f"{name}-{host}.png")
                    print(f"{name}, {host}: passed in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
