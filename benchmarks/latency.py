"""Time to the picture, beside a bare Streamlit page that has the same server settings."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.reading import make_clean_csv
from benchmarks.report import Row, compare_cost, compare_speed, measure_seconds
from harness import chromium
from harness.app_page import AppPage
from harness.server import STREAMLIT, serve_app
from logit_lab.views.registry import PAGES

SCRIPT = (Path(__file__).parent / "latency.js").read_text().replace("export ", "")
SLIDERS = [
    ("", "Learning rate"), ("", "λ"), ("sigmoid", "Pass mark"), ("boundary", "Weight w₁"),
    ("loss?view=one", "Probability p"), ("softmax", "Score z₀"), ("digits", "Step"),
    ("digits?view=smoothing", "λ"), ("digits", "λ"), ("digits?view=mistakes", "λ"),
]  # fmt: skip
PAINTED = """() => document.querySelector(
  ".lab[data-step] :is(canvas[width], [aria-label=bare])")"""

PEER_FIT = """
import sys, pandas, sklearn.linear_model as models
table = pandas.read_csv(sys.argv[1])
print(models.LogisticRegression(solver="newton-cholesky").fit(table[["a", "b"]], table.y).coef_)
"""


def time_round_trip(app_page: AppPage, slider: str) -> float:
    times: list[float] = app_page.page.evaluate(
        f"(name) => {{ {SCRIPT}; return timeRoundTrips(name); }}", slider
    )
    return statistics.median(times)


def time_opening(browser: Browser, url: str) -> float:
    """In a browser with nothing cached, on a server that is already running."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function(PAINTED)
    duration = time.perf_counter() - start
    page.wait_for_timeout(1000)
    page.context.close()
    return duration


def time_page_switch(app_page: AppPage, title: str) -> float:
    link = app_page.page.get_by_role("link", name=title)
    link.hover()
    handle, start = link.element_handle(), time.perf_counter()
    link.evaluate("(link) => link.click()")
    app_page.page.wait_for_function(f"(link) => link.ariaCurrent && ({PAINTED})()", arg=handle)
    duration = time.perf_counter() - start
    app_page.wait_until_idle()
    return duration


def time_command_line(m: int, seed: int) -> Row:
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory) / "table.csv").write_bytes(make_clean_csv(m, seed))
        program = Path(sys.executable).with_name("logit-lab")
        measured = [
            program,
            "fit",
            path,
            "--feature",
            "a",
            "--feature",
            "b",
            "--label",
            "y",
            "--lam",
            "1",
        ]
        commands = measured, [sys.executable, "-c", PEER_FIT, path]
        times = [
            measure_seconds(partial(subprocess.check_output, list(map(str, command))), 3)
            for command in commands
        ]
    return compare_speed(
        f"`logit-lab fit`, {m:,} rows (pandas and scikit-learn)", times[0], times[1], 1
    )


def measure_rows(seed: int) -> Iterator[Row]:
    bare_command = (*STREAMLIT, "benchmarks/bare_app.py")
    with (
        sync_playwright() as playwright,
        serve_app() as app,
        serve_app(command=bare_command) as bare,
    ):
        browser = chromium.launch_browser(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        app_page, plain = AppPage(page, app.url), AppPage(page, bare.url)
        for path, slider in SLIDERS:
            baseline = time_round_trip(plain.open_path(), "bare")  # afresh, as machines drift
            duration = time_round_trip(app_page.open_path(path), slider)
            yield compare_cost(f"Drag to repaint: {slider} on /{path}", duration, baseline, 2)
        pairs = [
            (time_opening(browser, app.url), time_opening(browser, bare.url)) for _ in range(5)
        ]
        home, empty = map(statistics.median, zip(*pairs, strict=True))
        yield compare_cost("Opening the home page", home, empty, 1.5)
        app_page.open_path()
        for round_name in ("first visit since the server started", "later visits"):
            times = {each.title: time_page_switch(app_page, each.title) for each in PAGES.values()}
            slowest = max(times, key=times.__getitem__)
            yield compare_cost(
                f"Switching page, {round_name}: slowest is {slowest}", times[slowest], empty, 1
            )
    yield from (time_command_line(m, seed) for m in (200, 1_000_000))
