"""`explore_data` and `compare_model`."""

from typing import Any, Literal, Self

from core.arrays import FloatArray
from core.descent import Run
from core.validation import MAX_STEPS
from logit_lab.analysis.cache import use_cache
from logit_lab.analysis.comparison import Comparison, find_first_difference, infer_learning_rate
from logit_lab.analysis.problems import get_problem
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import compute_run
from logit_lab.datasets.arrays import adapt_classifier, convert_arrays, convert_history
from logit_lab.hosts.anywidget.widget import Explorer
from logit_lab.session.session import HostOptions, Session
from logit_lab.settings.keywords import parse_keywords
from logit_lab.settings.schema import build_settings
from logit_lab.views.descent.comparison import describe_difference

HOST = HostOptions(privacy_note="Your data stays in this notebook's kernel.")
LOCAL_APP_URL = "http://localhost:8501/"  # where a shared link opens


def explore_data(
    X: Any = None,
    y: Any = None,
    *,
    page: str = "descent",
    sample_weight: Any = None,
    **settings: Any,
) -> Explorer:
    """Show the app on the rows X and their labels y. `settings` has the keys of a link."""
    patch, schema = parse_keywords(settings), None
    if X is not None or y is not None:
        data, schema = convert_arrays(X, y, sample_weight)
        patch = {"source": "upload", "upload": data, **patch}
    session = Session(LOCAL_APP_URL, HOST)
    session.apply_patch(patch, page, is_initial=True)
    return Explorer(session, schema)


class ComparisonExplorer(Explorer):
    @property
    def first_difference(self) -> int | None:
        """The first step at which the given run differs from the one on screen, or None."""
        history, run = self._get_runs()
        return None if history is None or len(history) < 2 else find_first_difference(history, run)

    def raise_if_failed(self) -> Self:
        history, run = self._get_runs()
        if history is None or len(history) < 2:
            raise AssertionError(
                "There is no run to check: pass the start, and then the weights after each step."
            )
        if (step := find_first_difference(history, run)) is not None:
            raise AssertionError(
                f"The runs part at step {step}. {describe_difference(history, run, step)}"
            )
        return self

    def _get_runs(self) -> tuple[FloatArray | None, Run]:
        state = self._session.state
        with use_cache(self._session.cache):
            run = compute_run(
                load_split(state.settings.data), state.settings.model, state.settings.training
            ).run
        comparison = state.workspace.comparison
        return comparison.get_history(run.problem) if comparison else None, run


def compare_model(
    X: Any,
    y: Any,
    model_or_history: Any,
    *,
    bias_position: Literal["first", "last"] = "first",
    **settings: Any,
) -> ComparisonExplorer:
    """Draw weights, a list of them, a classifier or a function of X beside the right run.

    Weights are (w, b), or one array that holds the bias at `bias_position`. They apply to X as
    given. The right run starts where a list does, at the α of its first step unless `lr` is set.
    """
    (data, schema), session = convert_arrays(X, y), Session(LOCAL_APP_URL, HOST)
    patch = {"source": "upload", "upload": data, "standardize": False, **parse_keywords(settings)}
    predict = getattr(model_or_history, "predict_proba", model_or_history)
    if callable(predict):
        comparison = Comparison(data, predict=adapt_classifier(predict, X, data))
        patch = {**patch, "standardize": settings.get("standardize")}
    elif hasattr(model_or_history, "predict"):
        raise TypeError(f"{type(model_or_history).__name__} has no predict_proba.")
    else:
        chosen = build_settings(patch)
        with use_cache(session.cache):
            problem = get_problem(load_split(chosen.data), chosen.model)
        history = convert_history(model_or_history, problem.objective.shape, bias_position)
        comparison = Comparison(data, history)
        if len(history) > 1:
            start = {
                "initialization": "typed",
                "initial_weights": tuple(history[0].ravel().tolist()),
            }
            rate = chosen.training.learning_rate or infer_learning_rate(history, problem)
            patch = {
                **start,
                "learning_rate": rate,
                "step_count": min(len(history) - 1, MAX_STEPS),
                **patch,
            }
    session.state = session.state.replace_workspace(comparison=comparison)
    session.apply_patch(patch, "descent", is_initial=True)
    return ComparisonExplorer(session, schema)
