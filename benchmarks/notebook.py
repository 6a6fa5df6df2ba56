"""The widget in JupyterLab, beside the Streamlit app."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.latency import PAINTED, time_opening
from benchmarks.report import Row, compare_cost
from benchmarks.site import COUNT_RETRAININGS, create_page, measure_interaction
from harness.chromium import launch_browser
from harness.jupyter import run_all_cells, serve_jupyter
from harness.server import serve_app
from logit_lab.exports.notebook import encode_notebook

IS_KERNEL_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
)
NOTEBOOK = encode_notebook([("code", "import logit_lab\nlogit_lab.explore_data(step=20)")])


def measure_rows(seed: int) -> Iterator[Row]:
    with (
        TemporaryDirectory() as name,
        sync_playwright() as playwright,
        serve_app() as app,
        serve_jupyter(Path(name)) as url,
    ):
        browser, samples = launch_browser(playwright), []
        for index in range(3):
            Path(name, f"{index}.ipynb").write_bytes(NOTEBOOK)
            with create_page(browser) as page:
                page.goto(url.format(f"{index}.ipynb"))
                page.wait_for_function(IS_KERNEL_IDLE)
                start = time.perf_counter()
                run_all_cells(page)
                page.wait_for_function(PAINTED)
                duration = time.perf_counter() - start
                page.wait_for_selector(".xtick text")
                rate = page.evaluate(COUNT_RETRAININGS)
            with create_page(browser) as page:
                app_rate, _ = measure_interaction(page, app.url)
            samples.append((duration, time_opening(browser, app.url), rate, app_rate))
        duration, app_duration, rate, app_rate = map(statistics.median, zip(*samples, strict=True))
    yield compare_cost(
        "From running a cell, imports included, to its picture (opening the app)",
        duration,
        app_duration,
        1,
    )
    yield Row(
        "Retrainings a second in a notebook",
        f"{rate:.0f}",
        f"{app_rate:.0f}",
        "",
        "≥ 40",
        rate >= 40,
    )
