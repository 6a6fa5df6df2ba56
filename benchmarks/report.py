"""Timing, and the rows of the printed table."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    title: str
    measured: str
    peer: str
    result: str
    target: str = ""
    is_met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "MISSED", None: ""}[self.is_met]
        return (
            f"| {self.title} | {self.measured} | {self.peer} | {self.result} | {self.target} "
            f"{verdict} |"
        )


def measure_seconds(work: Callable[[], object], min_seconds: float = 0.6) -> float:
    """The median of as many runs as fit in the min_seconds, and at least one."""
    times: list[float] = []
    while sum(times) < min_seconds and len(times) < 51:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure_alternately(*works: Callable[[], object]) -> list[float]:
    """Each one's median over five turns, so that a change in the machine's speed affects all."""
    turns = [[measure_seconds(work, 0.1) for work in works] for _ in range(5)]
    return list(map(statistics.median, zip(*turns, strict=True)))


def format_milliseconds(duration: float) -> str:
    return f"{1000 * duration:,.{2 if duration < 0.001 else 1 if duration < 0.1 else 0}f} ms"


def compare_speed(title: str, measured: float, peer: float, min_ratio: float) -> Row:
    ratio = peer / measured
    return Row(
        title,
        format_milliseconds(measured),
        format_milliseconds(peer),
        f"{ratio:.{2 if ratio < 10 else 1}f}× as fast",
        f"≥ {min_ratio:g}×",
        ratio >= min_ratio,
    )


def compare_cost(
    title: str,
    measured: float,
    peer: float,
    max_ratio: float,
    unit: Callable[[float], str] = format_milliseconds,
) -> Row:
    ratio = measured / peer
    return Row(
        title, unit(measured), unit(peer), f"{ratio:.2f}×", f"≤ {max_ratio:g}×", ratio <= max_ratio
    )
