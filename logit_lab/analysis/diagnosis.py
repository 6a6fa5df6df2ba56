"""Why a run ended as it did, and the change that would help."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from core import Run, Status
from core.optimizers import OPTIMIZERS
from core.problem import Problem
from core.status import CONVERGED_GAP
from core.validation import MAX_STEPS
from logit_lab.analysis.resources import get_limits
from logit_lab.analysis.training import TrainingRun, compute_automatic_rate
from logit_lab.settings.schema import SettingsPatch


class Cause(Enum):
    CONVERGED = auto()
    PENALTY_OVERSHOOT = auto()  # αλ/m > 2
    OVERSHOOT = auto()
    SMALL_STEPS = auto()
    SEPARABLE = auto()
    OPTIMUM_UNKNOWN = auto()
    BATCH_NOISE = auto()
    UNSCALED = auto()
    TOO_FEW_STEPS = auto()
    FLAT = auto()


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    remedy: SettingsPatch = field(default_factory=dict)


def diagnose_run(source: TrainingRun) -> Diagnosis:
    run, problem, optimum = source.run, source.run.problem, source.run.problem.optimum
    if run.status is Status.CONVERGED:
        return Diagnosis(Cause.CONVERGED)
    rate, automatic_rate = (
        run.learning_rate,
        compute_automatic_rate(source.split, source.model, source.training),
    )
    gaps, optimizer = run.costs - optimum.cost, OPTIMIZERS[run.optimizer]
    late_gaps = gaps[len(gaps) // 2 :]
    smaller_rate = {"learning_rate": automatic_rate if rate > 2 * automatic_rate else rate / 5}
    if run.status is Status.DIVERGED:
        flips_weights = (
            rate * (1 - problem.l1_ratio) * problem.lam / problem.objective.total_weight > 2
        )
        is_plain = not optimizer.direction_formula
        return Diagnosis(
            Cause.PENALTY_OVERSHOOT if flips_weights and is_plain else Cause.OVERSHOOT, smaller_rate
        )
    is_oscillating = np.diff(late_gaps).clip(min=0).sum() > 0.5 * late_gaps.mean() + 1e-9
    if is_oscillating and rate > 2 * automatic_rate:
        return Diagnosis(Cause.OVERSHOOT, smaller_rate)
    # A typed α that suits this problem can diverge on the one that the remedy makes.
    rate_reset = {} if rate == automatic_rate else {"learning_rate": None}
    larger_penalty = {**suggest_larger_penalty(problem), **rate_reset}
    has_optimum = optimum.status is Status.CONVERGED
    if has_optimum and not source.model.standardize and _is_badly_scaled(problem):
        return Diagnosis(Cause.UNSCALED, {"standardize": True, "learning_rate": None})
    if rate < automatic_rate / 3:
        return Diagnosis(Cause.SMALL_STEPS, {"learning_rate": automatic_rate})
    if not has_optimum:
        is_separable = optimum.status is Status.SEPARABLE
        return Diagnosis(Cause.SEPARABLE if is_separable else Cause.OPTIMUM_UNKNOWN, larger_penalty)
    earlier, later = np.array_split(gaps[len(gaps) // 2 - 1 :], 2)
    if run.batch_size is not None and is_oscillating and later.mean() > 0.7 * earlier.mean():
        return Diagnosis(Cause.BATCH_NOISE, {"learning_rate": float(f"{rate / 3:.2g}")})
    step_count = min(MAX_STEPS, 5 * run.steps)
    if step_count > run.steps and 5 * source.operation_count < get_limits().max_operations:
        return Diagnosis(Cause.TOO_FEW_STEPS, {"step_count": step_count})
    return Diagnosis(Cause.FLAT, larger_penalty)


def suggest_larger_penalty(problem: Problem) -> SettingsPatch:
    return {"lam": max(1.0, 10 * problem.lam)}


def _is_badly_scaled(problem: Problem) -> bool:
    """Whether the terms' sizes and spreads, with the bias's 1, span over a factor of 10."""
    terms = problem.X[:-1, :: 1 + len(problem.y) // 2_000]
    sizes, spreads = np.sqrt((terms**2).mean(axis=1)), terms.std(axis=1)
    return bool(sizes.max(initial=1) > 10 * spreads[spreads > 0].min(initial=1))


def find_convergence_step(run: Run) -> int:
    """Return the first frame's step from which a converged run stays near the optimum."""
    unsettled = np.flatnonzero(run.costs - run.problem.optimum.cost > CONVERGED_GAP)
    return (
        int(run.frames[min(int(unsettled[-1]) + 1, len(run.frames) - 1)]) if len(unsettled) else 0
    )
