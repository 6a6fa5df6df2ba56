import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from harness.chromium import launch_browser

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--walks", type=int, default=3, help="how many seeded random walks to take")


def pytest_generate_tests(metafunc):
    if "walk_seed" in metafunc.fixturenames:
        metafunc.parametrize("walk_seed", range(metafunc.config.getoption("walks")))


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture(scope="session")
def edge_case_csv_files():
    """Files that are valid, but only just."""

    def format_csv(*rows):
        return "\n".join(",".join(map(str, row)) for row in rows).encode()

    header = ("u", "v", "kind")
    return {
        "two rows": format_csv(header, (1.5, 2.5, "a"), (3.5, 1.5, "b")),
        "one feature": format_csv(("u", "kind"), *((i * 0.7 % 5, "abc"[i % 3]) for i in range(30))),
        "20 classes": format_csv(
            header, *((i % 20 + i / 99, i * 0.7 % 5, f"k{i % 20}") for i in range(80))
        ),
        "a lone member": format_csv(
            header, *((i * 1.5, i * 0.7 % 3, k) for i, k in enumerate("ababbac"))
        ),
        "a constant": format_csv(header, *((2.5, i * 0.7 % 3, "ab"[i % 2]) for i in range(12))),
        "huge and tiny": format_csv(
            header, *((1e15 + i * 7e9, i % 5 * 1e-12, i % 2) for i in range(20))
        ),
    }
