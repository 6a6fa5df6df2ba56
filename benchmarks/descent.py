"""`core.descend` beside the textbook loop, and the growth of time and memory with the input."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import core
from benchmarks.cases import Case, draw_cases, make_correlated_case
from benchmarks.report import Row, compare_cost, compare_speed, measure_alternately
from core.arrays import Vector

LAM, ALPHA = 1.0, 0.1


def run_textbook_loop(case: Case, step_count: int) -> list[float]:
    X, y, m, K = case.X, case.y, len(case.y), case.y.max() + 1
    Y = y[:, None] if K == 2 else np.eye(K)[y]
    W, b, costs = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1]), []
    for _ in range(step_count + 1):
        Z = X @ W + b
        if K == 2:
            P = 1 / (1 + np.exp(-Z))
            loss = -np.mean(Y * np.log(P) + (1 - Y) * np.log(1 - P))
        else:
            E = np.exp(Z - Z.max(axis=1, keepdims=True))
            P = E / E.sum(axis=1, keepdims=True)
            loss = -np.sum(Y * np.log(P)) / m
        costs.append(loss + LAM / (2 * m) * np.sum(W**2))
        W, b = W - ALPHA * (X.T @ (P - Y) + LAM * W) / m, b - ALPHA * np.mean(P - Y, axis=0)
    return costs


def run_descent(case: Case, step_count: int) -> Vector:
    return core.descend(case.X, case.y, ALPHA, step_count, LAM).costs


def measure_peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def measure_rows(seed: int) -> Iterator[Row]:
    rng = np.random.default_rng(seed)
    for case in draw_cases(rng, 10, 150, 200_000):
        step_count = int(np.clip(3e6 // len(case.y), 50, 1_000))
        np.testing.assert_allclose(run_descent(case, 20), run_textbook_loop(case, 20))
        seconds, peer_seconds = measure_alternately(
            partial(run_descent, case, step_count), partial(run_textbook_loop, case, step_count)
        )
        yield compare_speed(f"`core.descend`, {case}, {step_count} steps", seconds, peer_seconds, 2)

    def make_work(m: int, n: int, step_count: int = 0) -> Callable[[], object]:
        case = make_correlated_case(m, 3, n, rng)
        return (
            partial(run_descent, case, step_count)
            if step_count
            else partial(core.fit, case.X, case.y, LAM)
        )

    for title, small, large, max_ratio in (
        ("`core.fit`, ten times the rows", (100_000, 5), (1_000_000, 5), 12),
        ("`core.fit`, ten times the terms", (20_000, 20), (20_000, 200), 100),  # as the Hessian
        ("`core.descend`, ten times the rows", (100_000, 5, 30), (1_000_000, 5, 30), 12),
        ("`core.descend`, ten times the terms", (20_000, 20, 50), (20_000, 200, 50), 12),
        ("`core.descend`, ten times the steps", (2_000, 5, 1_000), (2_000, 5, 10_000), 12),
    ):
        less, more = make_work(*small), make_work(*large)
        seconds, small_seconds = measure_alternately(more, less)
        yield compare_cost(f"{title}: time", seconds, small_seconds, max_ratio)
        yield compare_cost(
            f"{title}: memory",
            measure_peak_megabytes(more),
            measure_peak_megabytes(less),
            max_ratio,
            "{:.1f} MB".format,
        )
