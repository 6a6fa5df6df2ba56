"""What a challenge can measure. The keys of `MEASURES` are stored in users' scenes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import core
from core import Status
from logit_lab.analysis.diagnosis import find_convergence_step
from logit_lab.analysis.evaluation import evaluate_thresholds
from logit_lab.analysis.hidden_units import get_hidden_units
from logit_lab.analysis.loss_race import compute_label_probabilities
from logit_lab.analysis.manual_boundary import RAW_LINEAR_MODEL, make_manual_boundary
from logit_lab.analysis.problems import get_optimal_model, get_problem, get_test_objective
from logit_lab.analysis.slices import load_plane_split
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import compute_run
from logit_lab.settings.schema import Settings
from logit_lab.settings.stages import Goal


@dataclass(frozen=True)
class Measure:
    title: str
    compute: Callable[[Settings], float]  # NaN where it is not defined


def _count_steps(settings: Settings) -> float:
    run = compute_run(load_split(settings.data), settings.model, settings.training).run
    return find_convergence_step(run) if run.status is Status.CONVERGED else np.nan


def _compute_accuracy(settings: Settings) -> float:
    run = compute_run(load_split(settings.data), settings.model, settings.training).run
    return float(run.at(run.steps).accuracy)


def _compute_network_accuracy(settings: Settings) -> float:
    run = get_hidden_units(settings).train_output().run
    return run.at(run.steps).accuracy


def _compute_gap(settings: Settings) -> float:
    boundary = make_manual_boundary(load_plane_split(settings), settings.view)
    return boundary.model.cost - get_optimal_model(boundary.split, RAW_LINEAR_MODEL).cost


def _compute_test_loss(settings: Settings) -> float:
    split, lam = load_split(settings.data), settings.swept_lam
    optimum = get_problem(split, settings.model).replace_lam(lam).optimum
    test = get_test_objective(split, optimum.features)
    return float(test.data_loss(optimum.W)) if test else np.nan


def _compute_error_cost(settings: Settings) -> float:
    split, view = load_split(settings.data), settings.view
    problem, k = get_problem(split, settings.model), split.get_focus_class(view.focus_class)
    counts = evaluate_thresholds(split, problem, k, (view.threshold,))["Training"].counts
    return float(np.dot(view.error_costs, [counts.fn[0], counts.fp[0]]))


def _compute_curve_probability(settings: Settings) -> float:
    w, b, x = settings.view.weight_bias_input
    return float(core.sigmoid(w * x + b))


def _compute_last_probability(settings: Settings) -> float:
    return float(core.softmax(np.array(settings.view.scores) / settings.view.temperature)[-1])


MEASURES = {
    "log-odds": Measure("Log-odds", lambda settings: float(core.logit(settings.view.probability))),
    "curve": Measure("p on the curve", _compute_curve_probability),
    "gap": Measure("Your loss above the optimum", _compute_gap),
    "likelihood": Measure(
        "Likelihood",
        lambda settings: float(compute_label_probabilities(settings.view.curve).prod()),
    ),
    "steps": Measure("Steps to converge", _count_steps),
    "accuracy": Measure("Accuracy at the last step", _compute_accuracy),
    "network": Measure("Accuracy of the three units", _compute_network_accuracy),
    "test-loss": Measure("Test loss", _compute_test_loss),
    "last-class": Measure("p of the last class", _compute_last_probability),
    "error-cost": Measure("Cost of the errors", _compute_error_cost),
}


def evaluate_goal(goal: Goal, settings: Settings) -> tuple[float, bool]:
    """Return the measured value, and whether it meets `goal`."""
    value = MEASURES[goal.measure].compute(settings) if goal.measure in MEASURES else np.nan
    low, high = (
        -np.inf if goal.low is None else goal.low,
        np.inf if goal.high is None else goal.high,
    )
    return value, bool(low <= value <= high)
