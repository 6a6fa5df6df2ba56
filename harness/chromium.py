"""Finds a Chromium or Chrome."""

import shutil

from playwright.sync_api import Browser, Playwright

NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--enable-unsafe-swiftshader",
]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch_browser(playwright: Playwright) -> Browser:
    """The browser on PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
