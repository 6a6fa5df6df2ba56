"""One line on how a run or a fit ended: the cause, and a change that helps."""

import msgspec
import numpy as np

from core import Run, Status
from core.problem import Problem
from core.solvers.optimum import Optimum
from logit_lab.analysis.diagnosis import (
    Cause,
    diagnose_run,
    find_convergence_step,
    suggest_larger_penalty,
)
from logit_lab.analysis.playback import Playback
from logit_lab.analysis.training import TrainingRun
from logit_lab.components.blocks import OptionalBlock, make_box, make_button, make_change, make_text
from logit_lab.components.markup import Content
from logit_lab.components.numbers import format_number, format_significant
from logit_lab.components.parts import tag_part
from logit_lab.figures.loss_plot import get_best_cost_name
from logit_lab.protocol.blocks import Block, Text
from logit_lab.settings.schema import SettingsPatch

ITERATION_LIMIT_MESSAGE = (
    "The optimum was not pinned down: the data is nearly separable, or has extreme values."
)
STATUS_WORDS = {
    Status.CONVERGED: "converges",
    Status.DIVERGED: "diverges",
    Status.SEPARABLE: "no optimum",
    Status.STEP_LIMIT: "not converged",
}


def build_status_line(status: Status, headline: str, explanation: Content) -> Block:
    line = t'<p data-testid="status" data-status="{status}"><b>{headline}</b> {explanation}</p>'
    return make_text(line, f"status {status}", part="status")


def build_timed_status(playback: Playback) -> Block:
    """The status waits until the player has reached the step that shows it."""
    run, verdict = playback.source.run, build_status_message(playback.source)
    step = find_convergence_step(run) if run.status is Status.CONVERGED else run.steps
    if run.status is Status.DIVERGED:
        step = int(run.frames[np.argmax(~(run.costs <= run.costs[0]))]) or step
    index = min(int(np.searchsorted(playback.steps, step)), len(playback.steps) - 1)
    waiting = make_text(
        t"<p>Press <b>▶</b> to train, or End to see how the run ends.</p>",
        "status prompt",
        frame_range=(0, index),
    )
    assert isinstance(verdict, Text)
    verdict = msgspec.structs.replace(verdict, frame_range=(index, len(playback.steps)))
    return tag_part("status", make_box("", waiting, verdict))


def describe_separation(optimum: Optimum) -> str:
    subject = "The classes" if optimum.cost < 1e-8 else "Part of the data"
    return (
        f"{subject} can be split off perfectly, "
        "and along that split larger weights always cost less."
    )


def build_optimum_warning(problem: Problem, offers_remedy: bool = True) -> OptionalBlock:
    """For a page that shows the best fit as if it were the optimum."""
    optimum = problem.optimum
    if optimum.status is Status.CONVERGED:
        return None
    headline, cause = "This is the best fit found.", ITERATION_LIMIT_MESSAGE
    if optimum.status is Status.SEPARABLE:
        headline = "No finite optimum."
        cause = f"{describe_separation(optimum)} These weights are only where the search stopped."
    remedy = offers_remedy and make_remedy_button(suggest_larger_penalty(problem))
    return build_status_line(optimum.status, headline, t"{cause} {remedy}")


def build_run_warning(source: TrainingRun) -> OptionalBlock:
    """For a page that has no controls for its run, and so offers no remedy."""
    is_converged = source.run.status is Status.CONVERGED
    return None if is_converged else build_status_message(source, offers_remedy=False)


def build_status_message(source: TrainingRun, offers_remedy: bool = True) -> Block:
    run, optimum, diagnosis = source.run, source.run.problem.optimum, diagnose_run(source)
    if diagnosis.cause is Cause.CONVERGED:
        explanation = (
            f"From step {find_convergence_step(run):,} the cost is within 10⁻⁶ of the optimum"
        )
        return build_status_line(
            run.status, "Converges.", f"{explanation}, {format_number(optimum.cost)}."
        )
    gap = format_number(max(0, run.costs[-1] - optimum.cost))
    headline = {Status.DIVERGED: "Diverges.", Status.SEPARABLE: "No finite optimum."}.get(
        run.status,
        f"Still {gap} above the {get_best_cost_name(optimum.status)} after {run.steps:,} steps.",
    )
    remedy = make_remedy_button(diagnosis.remedy)
    return build_status_line(
        run.status, headline, t"{_describe_cause(diagnosis.cause, run)} {offers_remedy and remedy}"
    )


def _describe_cause(cause: Cause, run: Run) -> str:
    rate = format_significant(run.learning_rate)
    shrinkage = format_significant(
        run.learning_rate * run.problem.lam / run.problem.objective.total_weight
    )
    outcome = "J ends above its start" if run.status is Status.DIVERGED else "the cost bounces"
    return {
        Cause.PENALTY_OVERSHOOT: (
            f"αλ/m = {shrinkage} is above 2, so each step flips the weights and enlarges them."
        ),
        Cause.OVERSHOOT: f"Steps at α = {rate} overshoot, so {outcome}.",
        Cause.SMALL_STEPS: f"Steps at α = {rate} are smaller than they need be.",
        Cause.SEPARABLE: describe_separation(run.problem.optimum),
        Cause.OPTIMUM_UNKNOWN: ITERATION_LIMIT_MESSAGE,
        Cause.BATCH_NOISE: "Each batch pulls its own way.",
        Cause.UNSCALED: "Unscaled features make a long, narrow valley.",
        Cause.TOO_FEW_STEPS: "The cost is still falling, slowly.",
        Cause.FLAT: "The cost is nearly flat here.",
    }[cause]


def make_remedy_button(remedy: SettingsPatch) -> Content:
    name, value = next(iter(remedy.items()))
    text = format_significant(value)
    change = {
        "learning_rate": f"α = {text}",
        "lam": f"λ = {text}",
        "step_count": f"{value:,} steps",
    }.get(name, "standardizing")
    if name == "lam" and "learning_rate" in remedy:
        change += ", at the automatic α"
    return make_button(f"Try {change}", make_change(**remedy), "plain")
