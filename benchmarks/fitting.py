"""`core.fit` beside scikit-learn's fastest solver, both with the machine's default threads."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import core
from benchmarks.cases import SHAPES, Case, draw_cases, make_polynomial_case
from benchmarks.report import Row, compare_speed, measure_seconds
from core.arrays import Matrix, Vector
from core.problem import prepare_problem
from core.regularization import compute_regularization_path

L2_SOLVERS = ("newton-cholesky", "lbfgs", "newton-cg")
L1_SOLVERS = ("newton-cd-gram", "newton-cd", "liblinear", "saga")
COST_TOLERANCE = 1e-7


def get_peer_weights(model: Any) -> Matrix:
    return np.column_stack([model.coef_, model.intercept_])


def find_fastest_solver(
    solvers: Sequence[str], fit: Callable[[str, float], object], is_accurate: Callable[[Any], bool]
) -> tuple[float, str]:
    """Return the fastest solver's time, at the loosest tolerance that is accurate, and its name."""
    best = (np.inf, "")
    for solver in solvers:
        for tolerance in 10.0 ** -np.arange(2, 11):
            start = time.perf_counter()
            result = fit(solver, tolerance)
            duration = time.perf_counter() - start
            if duration > 2 * best[0] + 0.01:
                break
            if is_accurate(result):
                if duration < 0.3:
                    duration = measure_seconds(partial(fit, solver, tolerance), 0.2)
                best = min(best, (duration, solver))
                break
    return best


def time_fit(
    case: Case,
    lam: float,
    l1_ratio: float = 0,
    weights: Vector | None = None,
    solvers: Sequence[str] = L2_SOLVERS,
) -> tuple[float, float, str]:
    fit = partial(core.fit, case.X, case.y, lam, l1_ratio=l1_ratio, sample_weight=weights)
    model = fit()

    def fit_peer(solver: str, tolerance: float) -> object:
        # liblinear penalizes the bias, which a large scaling makes negligible.
        peer = LogisticRegression(
            alpha=lam,
            l1_ratio=l1_ratio,
            solver=solver,
            tol=tolerance,
            max_iter=3_000,
            intercept_scaling=1_000,
        )
        return peer.fit(case.X, case.y, weights)

    def is_accurate(peer: Any) -> bool:
        return bool(
            model.problem.objective.cost(get_peer_weights(peer)) < model.cost + COST_TOLERANCE
        )

    solvers = [each for each in solvers if each != "liblinear" or case.y.max() == 1]
    return measure_seconds(fit, 0.4), *find_fastest_solver(solvers, fit_peer, is_accurate)


def compare_fits(
    name: str,
    cases: Iterator[Case],
    time_case: Callable[[Case], tuple[float, float, str]],
    mean_target: float,
    case_target: float = 1,
) -> Iterator[Row]:
    ratios = []
    for case in cases:
        seconds, peer_seconds, solver = time_case(case)
        ratios.append(peer_seconds / seconds)
        yield compare_speed(f"{name}, {case} ({solver})", seconds, peer_seconds, case_target)
    mean = statistics.geometric_mean(ratios)
    result = f"{mean:.2f}× as fast, from {min(ratios):.2f} to {max(ratios):.1f}"
    yield Row(f"{name}, geometric mean", "", "", result, f"≥ {mean_target:g}×", mean >= mean_target)


def compare_nearly_separable(case: Case) -> Row:
    """Only the peer's Newton solver is timed, as the others need far more iterations."""
    start = time.perf_counter()
    model = core.fit(case.X, case.y)
    seconds = time.perf_counter() - start
    for tolerance in (1e-6, 1e-7, 1e-8):
        peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=tolerance, max_iter=200)
        peer_seconds = measure_seconds(partial(peer.fit, case.X, case.y), 1e-9)
        gap = float(model.problem.objective.cost(get_peer_weights(peer))) - model.cost
        if gap < COST_TOLERANCE:
            break
    title = f"λ = 0, spiral, {case}: {model.status}, and the peer ends {gap:.0e} above"
    return compare_speed(title, seconds, peer_seconds, 1.5)


def compare_path(case: Case) -> Row:
    X, y, lams = case.X, case.y, np.geomspace(1e-3, 1e4, 100)
    problem = prepare_problem(X, y)
    costs = compute_regularization_path(problem, lams).costs

    def fit_peer(solver: str, tolerance: float) -> list[Matrix]:
        model = LogisticRegression(solver=solver, tol=tolerance, max_iter=3_000, warm_start=True)
        return [get_peer_weights(model.set_params(alpha=lam).fit(X, y)) for lam in lams[::-1]][::-1]

    def is_accurate(weights: list[Matrix]) -> bool:
        actual = [
            problem.replace_lam(lam).objective.cost(W) for lam, W in zip(lams, weights, strict=True)
        ]
        return bool((np.array(actual) < costs + COST_TOLERANCE).all())

    peer_seconds, solver = find_fastest_solver(L2_SOLVERS, fit_peer, is_accurate)
    seconds = measure_seconds(lambda: compute_regularization_path(prepare_problem(X, y), lams))
    return compare_speed(f"100 λ values, {case} ({solver})", seconds, peer_seconds, 5)


def measure_rows(seed: int) -> Iterator[Row]:
    warnings.simplefilter("ignore")  # scikit-learn's, at tolerances that are then passed over
    rng = np.random.default_rng(seed)

    def draw_lam() -> float:
        return float(10 ** rng.uniform(-1, 1))

    def time_l1(case: Case) -> tuple[float, float, str]:
        Y = core.one_hot(case.y, int(case.y.max()) + 1)
        largest_lam = np.abs(
            (Y - Y.mean(axis=1, keepdims=True)) @ case.X
        ).max()  # all weights are 0
        return time_fit(case, largest_lam * 10 ** rng.uniform(-2.5, -0.7), 1, solvers=L1_SOLVERS)

    yield from compare_fits(
        "`core.fit`",
        draw_cases(rng, 24, 150, 1_000_000),
        lambda case: time_fit(case, draw_lam()),
        3,
        1.5,
    )
    yield from compare_fits(
        "With weights",
        draw_cases(rng, 12, 150, 1_000_000),
        lambda case: time_fit(case, draw_lam(), weights=rng.lognormal(0, 0.7, len(case.y))),
        3,
    )
    yield from compare_fits("With L1", draw_cases(rng, 16, 200, 100_000), time_l1, 2)
    yield compare_nearly_separable(make_polynomial_case("spiral", 100_000, 5, 6, seed))
    for m, K, degree in ((200, 2, 6), (2_000, 3, 3), (50_000, 2, 1)):
        yield compare_path(make_polynomial_case(str(rng.choice(SHAPES)), m, K, degree, seed))
