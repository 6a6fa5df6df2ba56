"""Frames a second while scrubbing, in every scene's stage that shows a timeline."""

import statistics
from collections.abc import Callable, Iterator

from playwright.sync_api import sync_playwright

from benchmarks.frames import (
    TIMELINE_SELECTOR,
    compare_frame_rates,
    measure_frame_rate,
    measure_slowed_rate,
)
from benchmarks.report import Row
from harness.app_page import AppPage
from harness.chromium import launch_browser
from harness.server import serve_app
from logit_lab.session.gallery import get_built_in_scenes

SECONDS, READING_COUNT = 1, 3
REST_MS = 250  # so that each reading starts at full quality


def measure_median_rate(
    measure_rate: Callable[[AppPage, str | None, float], float], app_page: AppPage
) -> float:
    slider, rates = app_page.page.locator(TIMELINE_SELECTOR).get_attribute("aria-label"), []
    for _ in range(READING_COUNT):
        rates.append(measure_rate(app_page, slider, SECONDS))
        app_page.page.wait_for_timeout(REST_MS)
    return statistics.median(rates)


def measure_rows(seed: int) -> Iterator[Row]:
    with sync_playwright() as playwright, serve_app() as server:
        page = launch_browser(playwright).new_page(viewport={"width": 1366, "height": 768})
        app_page, timeline = AppPage(page, server.url), page.locator(TIMELINE_SELECTOR)
        for name, scene in get_built_in_scenes().items():
            for index in range(len(scene.stages)):
                app_page.open_path(f"?scene={name}&stage={index}")
                if timeline.count() and int(timeline.get_attribute("max") or 0) > 1:
                    yield compare_frame_rates(
                        f"{name}, stage {index + 1}",
                        measure_median_rate(measure_frame_rate, app_page),
                        measure_median_rate(measure_slowed_rate, app_page),
                    )
