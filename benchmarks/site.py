"""The static site beside the Streamlit app, each opened with nothing cached."""

import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.frames import measure_frame_rate
from benchmarks.latency import PAINTED, time_opening
from benchmarks.report import Row, compare_cost
from benchmarks.throttling import ThrottledProxy, list_renderer_pids, slow_processes
from harness.app_page import AppPage
from harness.chromium import launch_browser
from harness.file_server import serve_directory
from harness.server import serve_app
from logit_lab.publishing.site import write_site

COUNT_RETRAININGS = """async () => {
  const range = document.querySelector('[type=range][aria-label="Learning rate"]');
  const player = document.querySelector(".lab");
  const start = performance.now();
  let [count, moveCount, cost] = [0, 0, player.dataset.cost];
  const observer = new MutationObserver(() => {
    count += player.dataset.cost !== cost;
    cost = player.dataset.cost;
  });
  observer.observe(player, { attributeFilter: ["data-cost"] });
  while (performance.now() - start < 3000) {
    await new Promise(requestAnimationFrame);
    range.valueAsNumber = Math.round(range.max * 0.3) + (moveCount++ % 19);
    range.dispatchEvent(new Event("input"));
  }
  observer.disconnect();
  range.dispatchEvent(new Event("change"));
  return count / 3;
}"""


def create_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(180_000)
    return page


def time_stages(
    page: Page, url: str, count_bytes: Callable[[], int] = int
) -> list[tuple[float, int]]:
    """Return the seconds and bytes until the first picture, and until Python is live."""
    start, stages = time.perf_counter(), []
    page.goto(url, wait_until="commit")
    for condition in (PAINTED, "document.querySelector('[data-live]')"):
        page.wait_for_function(condition)
        stages.append((time.perf_counter() - start, count_bytes()))
    return stages


def measure_interaction(page: Page, url: str) -> tuple[float, float]:
    """Return the retrainings and the frames in a second."""
    app_page = AppPage(page, url).open_path("?step=20")
    retraining_rate = float(page.evaluate(COUNT_RETRAININGS))
    app_page.wait_until_idle().get_button("Play").click()
    return retraining_rate, measure_frame_rate(app_page)


def measure_memory_megabytes(browser: Browser) -> float:
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in list_renderer_pids(browser))
    return max(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) for status in statuses) / 1024


def measure_throttled(browser: Browser, port: int) -> list[float]:
    """Return the seconds and bytes of each stage, and the two rates."""
    with ThrottledProxy(port, 10e6) as proxy, create_page(browser) as page:
        page.goto(f"{proxy.url}/favicon.png")  # so that the origin's renderer exists
        with slow_processes(list_renderer_pids(browser), 4):
            proxy.byte_count = 0
            first, live = time_stages(page, proxy.url, lambda: proxy.byte_count)
            rates = measure_interaction(page, proxy.url)
        proxy.shutdown()
    return [*first, *live, *rates]


def measure_rows(seed: int) -> Iterator[Row]:
    with TemporaryDirectory() as directory, sync_playwright() as playwright, serve_app() as app:
        write_site([], Path(directory), False)
        with serve_directory(Path(directory)) as site:
            browser, samples = launch_browser(playwright), []
            for _ in range(9):
                with create_page(browser) as page:
                    (first, _), (live, _) = time_stages(page, site.url)
                samples.append((first, live, time_opening(browser, app.url)))
            first, live, app_first = map(statistics.median, zip(*samples, strict=True))
            yield compare_cost("The site's first picture (the app's)", first, app_first, 0.25)
            yield compare_cost("Python live (the app's first picture)", live, app_first, 2.5)
            rates = []
            for server in (site, app):
                samples = []
                for _ in range(3):
                    with create_page(browser) as page:
                        samples.append(
                            (
                                *measure_interaction(page, server.url),
                                measure_memory_megabytes(browser),
                            )
                        )
                rates.append(list(map(statistics.median, zip(*samples, strict=True))))
            (retrainings, frames, megabytes), peer = rates
            yield Row(
                "Retrainings a second",
                f"{retrainings:.0f}",
                f"{peer[0]:.0f}",
                "",
                "≥ 40",
                retrainings >= 40,
            )
            yield Row(
                "Frames a second", f"{frames:.0f}", f"{peer[1]:.0f}", "", "≥ 55", frames >= 55
            )
            yield Row("The tab's memory, MB", f"{megabytes:.0f}", f"{peer[2]:.0f}", "")
            names = (
                ("seconds to the first "
                "picture"), "bytes to it", "seconds until live", "bytes until live",
                "retrainings a second", "frames a second",
            )  # fmt: skip
            values = (measure_throttled(browser, server.port) for server in (site, app))
            for name, actual, expected in zip(names, *values, strict=True):
                yield Row(
                    f"10 Mbit/s, CPU 4× slower: {name}", f"{actual:,.1f}", f"{expected:,.1f}", ""
                )
