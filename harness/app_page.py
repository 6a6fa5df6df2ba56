"""A page of the app in a browser, driven as a visitor drives it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import ConsoleMessage, FilePayload, Locator, Page

FIND_PIXEL = """(axes, [x, y]) => {
  const area = axes.querySelector(".shapelayer path").getBoundingClientRect();
  const getFraction = (value, { range: [low, high] }) => (value - low) / (high - low);
  return [
    area.left + area.width * getFraction(x, axes.layout.xaxis),
    area.bottom - area.height * getFraction(y, axes.layout.yaxis),
  ];
}"""
# A resize starts more work in the next frame, so the player must be idle in two frames running.
WAIT_UNTIL_IDLE = """async () => {
  const deadline = performance.now() + 30_000;
  for (let idleCount = 0; idleCount < 2; ) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    idleCount = document.querySelector(".lab[data-step]:not([data-busy])") ? idleCount + 1 : 0;
    if (performance.now() > deadline) throw new Error("The player is still busy after 30 s.");
  }
}"""


class AppPage:
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url
        self.player = page.get_by_test_id("player")
        self.errors: list[str] = []
        self.requests: list[str] = []
        page.on("pageerror", lambda error: self.errors.append(f"{error}\n{error.stack}"))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", self._record_error)

    def _record_error(self, message: ConsoleMessage) -> None:
        # Streamlit looks for its server under each part of the path, and logs a 404 for the misses.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(message.text)

    def discard_errors(self, pattern: str) -> None:
        """Remove the logged errors that match `pattern`, for a test that causes them."""
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def open_path(self, path: str = "") -> Self:
        self.page.goto(f"{self.url}/{path}")
        return self.wait_until_idle()

    def reload_page(self) -> Self:
        self.page.reload()
        return self.wait_until_idle()

    def wait_until_idle(self) -> Self:
        """Wait until Python has acknowledged every operation, and the response is painted."""
        self.page.evaluate(WAIT_UNTIL_IDLE)
        return self

    @property
    def step(self) -> int:
        return int(self.player.get_attribute("data-step") or "")

    @property
    def cost(self) -> float:
        return float(self.player.get_attribute("data-cost") or "")

    @property
    def text(self) -> str:
        return " ".join(self.player.inner_text().split())

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def get_button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def get_slider(self, name: str) -> Locator:
        return self.page.get_by_role("slider", name=name, exact=True)

    def get_textbox(self, name: str) -> Locator:
        return self.page.get_by_role("textbox", name=name, exact=True)

    def get_plot(self, name: str = "data") -> Locator:
        return self.page.locator(f'[data-plot="{name}"]')

    def click_button(self, name: str) -> Self:
        self.get_button(name).click()
        return self.wait_until_idle()

    def select_radio(self, name: str) -> Self:
        self.page.get_by_role("radio", name=name, exact=True).click()
        return self.wait_until_idle()

    def press_key(self, key: str) -> Self:
        self.page.keyboard.press(key)
        return self.wait_until_idle()

    def type_value(self, name: str, value: object) -> Self:
        textbox = self.get_textbox(name)
        textbox.fill(str(value))
        textbox.press("Enter")
        textbox.blur()
        return self.wait_until_idle()

    def follow_link(self, title: str) -> Self:
        self.page.get_by_role("link", name=title).click()
        return self.wait_until_idle()

    def upload_file(self, name: str, content: bytes) -> Self:
        file: FilePayload = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)
        return self.wait_until_idle()

    def download_file(self, button_name: str) -> bytes:
        with self.page.expect_download(timeout=120_000) as download:
            self.get_button(button_name).click()
        return Path(download.value.path()).read_bytes()

    def get_share_link(self) -> str:
        link = self.click_button("Share").get_textbox("Link").input_value()
        self.press_key("Escape")
        return link

    def find_pixel(self, point: Sequence[float], plot: str = "data") -> tuple[float, float]:
        x, y = self.get_plot(plot).locator(".axes").evaluate(FIND_PIXEL, list(map(float, point)))
        return x, y

    def drag_pointer(
        self, start: Sequence[float], end: Sequence[float], plot: str = "data", release: bool = True
    ) -> Self:
        self.page.mouse.move(*self.find_pixel(start, plot))
        self.page.mouse.down()
        self.page.mouse.move(*self.find_pixel(end, plot), steps=8)
        if release:
            self.page.mouse.up()
        return self.wait_until_idle()

    def click_point(self, point: Sequence[float], plot: str = "data") -> Self:
        self.page.mouse.click(*self.find_pixel(point, plot))
        return self.wait_until_idle()

    def get_probabilities(self) -> list[float]:
        """Return the probe's, at full precision."""
        cells = self.get_plot().locator("[data-p]")
        return list(cells.evaluate_all("(cells) => cells.map((cell) => Number(cell.dataset.p))"))
