"""Frames painted in a second, beside the same run as a plain Plotly-frames animation."""

import io
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from playwright.sync_api import Browser, sync_playwright
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import core
from benchmarks.reading import make_mixed_csv
from benchmarks.report import Row, compare_cost, measure_seconds
from core import datasets
from harness import chromium
from harness.app_page import AppPage
from harness.server import serve_app

SCRIPT = (Path(__file__).parent / "frames.js").read_text().replace("export ", "")
PATHS = (
    "?m=1000000&steps=200", "?view=landscape&steps=500&pins=optimizer:momentum~optimizer:adam",
    "?data=spam", "?data=spam&view=row&plot=scores", "loss?view=likelihood", "softmax?view=two",
    "digits?view=training", "regularization?view=losses", "regularization?view=weights&l1=1",
    "regularization?view=weights&l1=1&data=spam", "regularization?view=geometry&l1=1&degree=1",
    "evaluate?view=curves", "neurons?view=terms&terms=x1x2,sin1,radius&steps=500",
    "neurons?view=one&steps=500", "neurons?view=two",
)  # fmt: skip
TIMELINE_SELECTOR = ".transport [type=range]"
PLOTLY_RATE = """async () => {
  const plot = document.querySelector(".js-plotly-plot");
  let painted = 0;
  plot.on("plotly_animatingframe", () => painted++);
  const start = performance.now();
  const options = { frame: { duration: 0, redraw: true }, transition: { duration: 0 } };
  await Plotly.animate(plot, null, options);
  return (1000 * painted) / (performance.now() - start);
}"""


def measure_frame_rate(app_page: AppPage, slider: str | None = None, seconds: float = 2.5) -> float:
    rate = app_page.page.evaluate(
        f"(slider) => {{ {SCRIPT}; return measureFrameRate(slider, {seconds}); }}", slider
    )
    return float(rate)


def measure_slowed_rate(app_page: AppPage, slider: str | None, seconds: float = 2.5) -> float:
    session = app_page.page.context.new_cdp_session(app_page.page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    rate = measure_frame_rate(app_page, slider, seconds)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return rate


def compare_frame_rates(title: str, rate: float, slowed_rate: float, peer: str = "") -> Row:
    result = f"{rate:.0f} frames/s; slowed {slowed_rate:.0f}"
    return Row(title, result, peer, "", "≥ 55; ≥ 30", rate >= 55 and slowed_rate >= 30)


def measure_page(app_page: AppPage, title: str, peer: str = "") -> Row:
    """Scrub the open page's timeline and play it, then scrub it with the CPU slowed."""
    slider = app_page.page.locator(TIMELINE_SELECTOR).get_attribute("aria-label")
    rates = [measure_frame_rate(app_page, slider)]
    if slider == "Step" and int(app_page.get_slider(slider).get_attribute("max") or 0) >= 200:
        app_page.page.get_by_label("Speed").select_option("60")
        app_page.click_button("Rewind").get_button("Play").click()
        rates.append(measure_frame_rate(app_page))
        app_page.click_button("Rewind")
    return compare_frame_rates(title, min(rates), measure_slowed_rate(app_page, slider), peer)


def time_wide_upload(app_page: AppPage, content: bytes) -> float:
    """Return the seconds from choosing the file, through using all its columns, to playing."""
    app_page.open_path("data")
    with TemporaryDirectory() as directory:
        (path := Path(directory) / "wide.csv").write_bytes(content)
        start = time.perf_counter()
        app_page.page.locator("[type=file]").set_input_files(path)
        app_page.page.get_by_text("All columns").click()
    app_page.click_button("Use all 50 usable columns").get_button("Watch it train").click()
    app_page.page.wait_for_function("document.querySelector('.lab').dataset.step > 0")
    return time.perf_counter() - start


def measure_wide_upload(browser: Browser, url: str, seed: int) -> Iterator[Row]:
    content = make_mixed_csv(100_000, seed)

    def fit_peer() -> None:
        table = pd.read_csv(io.BytesIO(content))
        X = StandardScaler().fit_transform(
            pd.get_dummies(table.drop(columns="label"), drop_first=True, dtype=float)
        )
        LogisticRegression(alpha=0, solver="newton-cholesky").fit(X, table.label)

    title, pairs = "100,000 rows of 50 mixed columns", []
    for index in range(5):
        peer_seconds = measure_seconds(fit_peer, 2)
        with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
            app_page = AppPage(page, url)
            pairs.append((time_wide_upload(app_page, content), peer_seconds))
            if index == 0:
                yield measure_page(app_page.click_button("Rewind"), title)
    seconds, peer_seconds = map(statistics.median, zip(*pairs, strict=True))
    title += ", upload to playing (pandas and scikit-learn)"
    yield compare_cost(title, seconds, peer_seconds, 5)


def measure_plotly_rate(browser: Browser, m: int, K: int, degree: int) -> float:
    data = datasets.generate_sample("spiral", m, classes=K)
    run = core.descend(data.X, data.y, steps=30, degree=degree, standardize=True)
    side = np.linspace(-2.5, 2.5, 100)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)

    def make_field(step: int) -> go.Contour:
        p = run.at(step).predict_proba(grid)
        return go.Contour(
            x=side, y=side, z=(p[:, 1] if K == 2 else p.max(axis=1)).reshape(100, 100), ncontours=7
        )

    points = go.Scatter(x=data.X[:, 0], y=data.X[:, 1], mode="markers", marker={"color": data.y})
    frames = [go.Frame(data=[make_field(step)], traces=[0]) for step in range(1, 31)]
    figure = go.Figure([make_field(1), points], {"width": 700, "height": 600}, frames)
    page = browser.new_page()
    page.set_content(figure.to_html(auto_play=False))
    page.wait_for_timeout(1500)
    rate = float(page.evaluate(PLOTLY_RATE))
    page.close()
    return rate


def measure_rows(seed: int) -> Iterator[Row]:
    with sync_playwright() as playwright, serve_app() as server:
        browser = chromium.launch_browser(playwright)
        app_page = AppPage(browser.new_page(viewport={"width": 1366, "height": 768}), server.url)
        for m, K, degree in ((500, 2, 1), (100_000, 2, 1), (500, 5, 6), (100_000, 5, 6)):
            peer = (
                f"Plotly frames: {measure_plotly_rate(browser, m, K, degree):.0f}"
                if m == 500
                else ""
            )
            app_page.open_path(
                f"?data=spiral&m={m}&classes={K}&degree={degree}&standardize=1&steps=200&lam=1&seed={seed}"
            )
            yield measure_page(app_page, f"{m:,} rows, {K} classes, degree {degree}", peer)
        for path in PATHS:
            yield measure_page(app_page.open_path(f"{path}&seed={seed}"), f"`/{path}`")
        yield from measure_wide_upload(browser, server.url, seed)
