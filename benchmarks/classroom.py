"""A whole class on one server, started here on loopback. It ends by itself, in a few minutes."""

import asyncio
import random
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

from benchmarks.reading import make_clean_csv
from benchmarks.report import Row, compare_cost, format_milliseconds
from harness import chromium
from harness.server import Server, serve_app
from harness.websocket_client import WebSocketClient

VISITORS, PAUSE, SECONDS = 100, 5.0, 120
HEAVIEST = "m=1000000&steps=1000&degree=1"  # a run just under the work limit


def read_memory_megabytes(server: Server, field: str = "VmRSS") -> float:
    return (
        int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0])
        / 1024
    )


async def simulate_visit(
    server: Server, seed: int, pause: float, should_continue: Callable[[int], bool]
) -> list[float]:
    """Arrive at a random moment, and change a setting after every pause."""
    rng = random.Random(seed)
    await asyncio.sleep(rng.uniform(0, pause))
    visitor = await WebSocketClient.connect(server)
    times: list[float] = []
    while should_continue(len(times)):
        await asyncio.sleep(max(0, pause - sum(times[-1:])))
        name, low, high = rng.choice(
            [("learning_rate", 0.05, 2), ("lam", 0, 20), ("noise", 0.2, 0.9)]
        )
        times.append(
            await asyncio.wait_for(
                visitor.change_setting(name, round(rng.uniform(low, high), 3)), 60
            )
        )
    await visitor.close()
    return times


async def simulate_class(server: Server, seconds: float) -> list[float]:
    visits = (
        simulate_visit(server, seed, PAUSE, lambda count: count < seconds / PAUSE)
        for seed in range(VISITORS)
    )
    return [duration for times in await asyncio.gather(*visits) for duration in times]


async def time_scene_opening(server: Server) -> float:
    start = time.perf_counter()
    await (await WebSocketClient.connect(server, "scene=spam")).close()
    return time.perf_counter() - start


async def request_heaviest_run(server: Server) -> None:
    await (await WebSocketClient.connect(server, HEAVIEST)).close()


async def send_largest_upload(server: Server, table: Path) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium.find_chromium(), args=chromium.FLAGS
        )
        page = await browser.new_page()
        await page.goto(f"{server.url}/data")
        await page.locator("[type=file]").set_input_files(table)
        await (
            page.get_by_test_id("player")
            .get_by_text("1,000,000 rows")
            .first.wait_for(timeout=120_000)
        )


def is_running(task: asyncio.Future[None], changes: int) -> bool:
    return not task.done() and changes < 600


def compute_95th_percentile(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


async def measure_class(server: Server, table: Path) -> list[Row]:
    alone = statistics.median(await simulate_visit(server, 0, 0.3, lambda count: count < 30))
    results = [
        compare_cost(
            f"{VISITORS} visitors for {SECONDS} s, no errors: 95th percentile (one alone)",
            compute_95th_percentile(await simulate_class(server, SECONDS)),
            alone,
            5,
        )
    ]
    opening = await time_scene_opening(server)
    openings = await asyncio.gather(*(time_scene_opening(server) for _ in range(VISITORS)))
    title = "All open one scene in the same instant: 95th percentile (one alone)"
    slow_opening = compute_95th_percentile(openings)
    results.append(Row(title, format_milliseconds(slow_opening), format_milliseconds(opening), ""))
    peak = read_memory_megabytes(server, "VmHWM")
    results.append(
        Row(
            "The server's peak memory with that class",
            f"{peak:.0f} MB",
            "",
            "",
            "< 1,500 MB",
            peak < 1500,
        )
    )
    levels = []
    for _ in range(4):
        await simulate_class(server, 10)
        await asyncio.sleep(3)
        levels.append(f"{read_memory_megabytes(server):.0f}")
    results.append(
        Row("Memory after each of four more classes has left", f"{', '.join(levels)} MB", "", "")
    )
    for title, work in (
        ("heaviest run", request_heaviest_run(server)),
        ("largest upload", send_largest_upload(server, table)),
    ):
        start, task = time.perf_counter(), asyncio.ensure_future(work)
        times = await simulate_visit(server, 1, 0.1, partial(is_running, task))
        await task
        duration = time.perf_counter() - start
        title = f"Beside another's {title} ({duration:.0f} s): median, slowest (alone)"
        results.append(
            Row(
                title,
                f"{format_milliseconds(statistics.median(times))}, "
                f"{format_milliseconds(max(times))}",
                format_milliseconds(alone),
                "",
            )
        )
    return results


def measure_rows(seed: int) -> Iterator[Row]:
    # Streamlit keeps a departed visitor for two minutes, which is shortened so as not to wait.
    with (
        serve_app("--server.disconnectedSessionTTL=2") as server,
        TemporaryDirectory() as directory,
    ):
        (table := Path(directory) / "large.csv").write_bytes(make_clean_csv(1_000_000, seed))
        yield from asyncio.run(measure_class(server, table))
