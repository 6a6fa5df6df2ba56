"""Every setting, declared once. The first three classes are also the cache keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from core import validation
from core.datasets import MAX_GENERATED_CLASSES
from core.derived_terms import DERIVED_TERMS
from core.optimizers import OPTIMIZERS
from core.validation import MAX_CLASSES, MAX_WEIGHT_COUNT
from logit_lab.datasets.catalog import CATALOG
from logit_lab.datasets.dataset import Dataset
from logit_lab.datasets.serialization import DrawingCodec
from logit_lab.formatting import quote_text
from logit_lab.limits import MAX_EXPANDED_FEATURES, MAX_ROWS, MAX_VALUE, InputError
from logit_lab.settings.codecs import (
    AutoCodec,
    BooleanCodec,
    ChoiceCodec,
    Codec,
    IntegerCodec,
    ListCodec,
    RealCodec,
    SlugCodec,
    TextCodec,
)

type SettingsPatch = Mapping[str, Any]  # some settings, by field name
COORDINATE, WEIGHT, BOOLEAN = RealCodec(-MAX_VALUE, MAX_VALUE), RealCodec(-1e9, 1e9), BooleanCodec()
CLASS_INDEX, LAM = IntegerCodec(0, MAX_CLASSES - 1), RealCodec(0, 1e12)
MAX_PINNED_RUNS, MAX_STAGES = 3, 20
OWN_DATA_FIELDS = {"drawn": "drawing", "upload": "upload"}  # by `DataSettings.source`
DATA_SHAPE = ("source", "upload", "class_count", "columns")  # what changes the number of weights
MODEL_SHAPE = (*DATA_SHAPE, "degree", "terms")
PLOT_AXES = ("source", "columns", "plot_axes")  # what changes the meaning of a plot's coordinates


@dataclass(frozen=True)
class SettingSpec:
    link_key: str | None  # None for a setting that is never in a link
    codec: Codec | None  # None for one that has no text form
    label: str
    reset_by: tuple[str, ...]  # the settings whose change sets it back to its default
    is_shared: bool | None  # between pages; None for as the rest of its class


def declare[T](
    default: T,
    link_key: str | None,
    codec: Codec | None,
    label: str = "",
    reset_by: tuple[str, ...] = (),
    is_shared: bool | None = None,
) -> T:
    spec = SettingSpec(link_key, codec, label, reset_by, is_shared)
    return field(default=default, metadata={"spec": spec})


# fmt: off
@dataclass(frozen=True)
class DataSettings:
    source: str = declare("blobs", "data", ChoiceCodec((*CATALOG, *OWN_DATA_FIELDS)), "Data set")
    row_count: int = declare(200, "m", IntegerCodec(2, MAX_ROWS), "Size")
    noise: float = declare(0.5, "noise", RealCodec(0, 1), "Noise")
    class_count: int = declare(2, "classes", IntegerCodec(2, MAX_GENERATED_CLASSES), "Classes")
    balance: float = declare(1.0, "balance", RealCodec(0.001, 1), "Balance")
    seed: int = declare(0, "seed", IntegerCodec(0, validation.MAX_SEED), "Seed")
    columns: tuple[int, ...] | None = declare(
        None, "columns", AutoCodec(ListCodec(IntegerCodec(0, 99), range(1, 101))), "Features",
        ("source",))
    test_fraction: float = declare(0.0, "test", RealCodec(0, 0.9), "Test share")
    is_balanced: bool = declare(False, "balanced", BOOLEAN, "Balanced classes")
    drawing: Dataset | None = declare(None, "drawn", DrawingCodec(), "Drawing")
    upload: Dataset | None = declare(None, None, None)


@dataclass(frozen=True)
class ModelSettings:
    degree: int = declare(1, "degree", IntegerCodec(1, validation.MAX_DEGREE), "Degree")
    standardize: bool | None = declare(None, "standardize", AutoCodec(BOOLEAN), "Standardize")
    lam: float = declare(0.0, "lam", LAM, "Penalty λ")
    l1_ratio: float = declare(0.0, "l1", RealCodec(0, 1), "L1 ratio")
    terms: tuple[str, ...] = declare(
        (), "terms", ListCodec(ChoiceCodec(DERIVED_TERMS), range(len(DERIVED_TERMS) + 1)), "Terms")


@dataclass(frozen=True)
class TrainingSettings:
    optimizer: str = declare("batch", "optimizer", ChoiceCodec(OPTIMIZERS), "Method")
    batch_size: int = declare(16, "batch", IntegerCodec(1, 1_024), "Batch size")
    initialization: str = declare("zero", "init", ChoiceCodec(("zero", "random", "typed")), "Start")
    initial_weights: tuple[float, ...] = declare(
        (), "start", ListCodec(WEIGHT, range(MAX_WEIGHT_COUNT + 1)), "Starting weights",
        MODEL_SHAPE)
    learning_rate: float | None = declare(
        None, "lr", AutoCodec(RealCodec(1e-300, 1e6)), "Learning rate", ("source", "optimizer"))
    step_count: int | None = declare(
        None, "steps", AutoCodec(IntegerCodec(1, validation.MAX_STEPS)), "Run length")
# fmt: on


@dataclass(frozen=True)
class PinnedRun:
    model: ModelSettings
    training: TrainingSettings


class PinnedRunCodec:
    """`key:value` pairs, joined by underscores. A key that is absent has its default."""

    # Release 0.1.0 wrote the values alone, in this order.
    POSITIONAL_KEYS = ("optimizer", "lr", "lam", "degree", "standardize", "batch", "init", "start")

    def parse(self, text: str) -> PinnedRun:
        items = text.split("_")
        if ":" not in text and len(items) == len(self.POSITIONAL_KEYS):
            items = [f"{k}:{value}" for k, value in zip(self.POSITIONAL_KEYS, items, strict=True)]
        patch = {}
        for key, _, value in (item.partition(":") for item in items):
            name = NAMES_BY_LINK_KEY.get(key, "")
            if GROUPS.get(name) not in ("model", "training"):
                raise ValueError("a pinned run such as optimizer:adam_lr:0.1")
            patch[name] = get_codec(name).parse(value)
        settings = build_settings(patch)
        return PinnedRun(settings.model, settings.training)

    def format(self, value: PinnedRun) -> str:
        values = vars(value.model) | vars(value.training)
        del values["step_count"]  # a pinned run shares the current run's timeline
        return "_".join(f"{SPECS[n].link_key}:{get_codec(n).format(v)}" for n, v in values.items())


# fmt: off
@dataclass(frozen=True)
class ViewSettings:
    """Each page has its own, except those marked as shared."""

    step: int = declare(0, "step", IntegerCodec(0, validation.MAX_STEPS), "Step")
    sweep_lam: float | None = declare(None, "sweep", AutoCodec(LAM), "Swept λ", ("lam",))
    threshold: float = declare(0.5, "cut", RealCodec(0, 1), "Threshold")
    active_tab: str = declare("", "view", SlugCodec(), "View")
    derivation_length: int = declare(1, "lines", IntegerCodec(1, 9), "Lines", ("active_tab",))
    probe: tuple[float, ...] = declare(
        (), "probe", ListCodec(COORDINATE, (0, 2)), "Point",
        (*PLOT_AXES, "feature_values", "message"))
    zoom: tuple[float, ...] = declare(
        (), "zoom", ListCodec(COORDINATE, (0, 4)), "Zoom", PLOT_AXES)
    picture: str = declare("slice", "plot", ChoiceCodec(("slice", "scores")), "Picture")
    plot_axes: tuple[int, ...] = declare(
        (), "axes", ListCodec(IntegerCodec(0, MAX_EXPANDED_FEATURES), (0, 2)), "Axes",
        ("source", "columns"), is_shared=True)
    feature_values: tuple[float, ...] = declare(
        (), "at", ListCodec(COORDINATE, range(MAX_EXPANDED_FEATURES + 1)), "Values",
        ("source", "columns", "selected_row", "message"))
    message: str = declare(
        "", "text", TextCodec(), "Message", ("source", "selected_row", "feature_values"))
    focus_class: int = declare(0, "focus", CLASS_INDEX, "Class")
    selected_row: int | None = declare(
        None, "row", AutoCodec(IntegerCodec(0, MAX_ROWS)), "Row",
        ("source", "feature_values", "message"))

    pinned_runs: tuple[PinnedRun, ...] = declare(
        (), "pins", ListCodec(PinnedRunCodec(), range(MAX_PINNED_RUNS + 1), "~"), "Pinned runs",
        DATA_SHAPE, is_shared=True)
    show_gradient_contributions: bool = declare(False, "pull", BOOLEAN, "Show each point's pull")
    show_log_gap: bool = declare(False, "log", BOOLEAN, "Log view of the gap")
    landscape_axes: tuple[int, ...] = declare(
        (0, 1), "slice", ListCodec(IntegerCodec(0, MAX_WEIGHT_COUNT), (2,)), "Slice", MODEL_SHAPE)
    show_cross_validation: bool = declare(False, "cv", BOOLEAN, "Cross-validation")
    calculator_weights: tuple[float, ...] = declare(
        (0.5645, -0.2785), "pw", ListCodec(WEIGHT, range(1, 21)), "Weights, without the bias")
    calculator_lam: float = declare(0.1, "pl", LAM, "Your λ")
    calculator_row_count: int = declare(1, "pm", IntegerCodec(1, 10**9), "Your m")

    pass_mark: float = declare(50.0, "mark", RealCodec(30, 80), "Pass mark")
    outlier_hours: float = declare(0.0, "far", RealCodec(0, 32), "One more pass, at")
    probability: float = declare(0.8, "p", RealCodec(0.001, 0.999), "Probability p")
    true_label: int = declare(1, "y", IntegerCodec(0, 1), "True label")
    weight_bias_input: tuple[float, ...] = declare(
        (1.0, 0.0, 2.0), "wbx", ListCodec(RealCodec(-100, 100), (3,)), "Weight, bias and input")
    curve: tuple[float, ...] = declare(
        (0.5, 6.5), "curve", ListCodec(RealCodec(-20, 20), (2,)), "Steepness and midpoint")
    loss_count: int = declare(1, "losses", IntegerCodec(1, 3), "Losses")
    nudge: float = declare(0.0, "nudge", RealCodec(-2, 2), "Nudge")
    error_costs: tuple[float, ...] = declare(
        (1.0, 1.0), "costs", ListCodec(RealCodec(0, 1e9), (2,)), "Costs of the errors")
    omit_worst: bool = declare(False, "omit", BOOLEAN, "Leave out the worst point", DATA_SHAPE)
    boundary_weights: tuple[float, ...] = declare(
        (), "w", ListCodec(WEIGHT, (0, 2, 3)), "Weights and bias", PLOT_AXES)
    race_start: tuple[float, ...] = declare(
        (-4.0, 3.0), "wb", ListCodec(RealCodec(-8, 8), (2,)), "Starting w and b")
    scores: tuple[float, ...] = declare(
        (2.0, 1.0, 0.1), "z", ListCodec(RealCodec(-20, 20), range(2, 7)), "Scores")
    score_shift: float = declare(0.0, "shift", RealCodec(-20, 20), "Add to all")
    temperature: float = declare(1.0, "temp", RealCodec(0.1, 100), "Temperature")
    match_sigmoid: bool = declare(True, "match", BOOLEAN, "Softmax at α/2 and 2λ")

    unit_lines: tuple[float, ...] = declare(
        (), "units", ListCodec(COORDINATE, (0, 8)), "The two units' lines", PLOT_AXES)
    # Link keys whose values were automatic when shared, and become so again at the first change.
    frozen_keys: tuple[str, ...] = declare(
        (), "auto", ListCodec(ChoiceCodec(("lr", "steps", "standardize")), range(4)),
        "Automatic settings", is_shared=True)
    scene: str = declare(
        "", "scene", SlugCodec(), "Scene", (*DATA_SHAPE, "row_count", "noise", "balance", "seed"),
        is_shared=True)
    stage: int = declare(
        0, "stage", IntegerCodec(0, MAX_STAGES - 1), "Stage", ("scene",), is_shared=True)
    hidden_parts: tuple[str, ...] = declare(
        (), "hide", ListCodec(SlugCodec(), range(41)), "Hidden parts", ("scene",))
    is_presenting: bool = declare(False, "present", BOOLEAN, "Present", is_shared=True)

    show_controls: bool = declare(False, None, BOOLEAN, "Controls", is_shared=True)
    show_presenter: bool = declare(False, None, BOOLEAN, "Notes", is_shared=True)
    guess: str = declare("", None, TextCodec(), "Your guess", ("scene",))
    guessed_line: tuple[float, ...] = declare((), None, None, reset_by=("scene",))
    previous_data: Dataset | None = declare(None, None, None, reset_by=DATA_SHAPE)  # before an edit
    title: str | None = declare(None, None, TextCodec(), "Title", ("scene",))
    question: str | None = declare(None, None, TextCodec(), "Question", ("scene",))
    answer: str | None = declare(None, None, TextCodec(), "Answer", ("scene",))
    pivot: tuple[float, ...] = declare((), None, None, reset_by=PLOT_AXES)
    strokes: tuple[tuple[tuple[float, float], ...], ...] = declare((), None, None)
    tool: str = declare(
        "look", None, ChoiceCodec(("look", "add", "spray", "move", "erase")), "Drawing tool")
    brush_class: int = declare(0, None, CLASS_INDEX, "Class to draw")
    editor_row: int | None = declare(
        None, None, AutoCodec(IntegerCodec(1, MAX_ROWS)), "First row")
# fmt: on


@dataclass(frozen=True)
class Settings:
    data: DataSettings
    model: ModelSettings
    training: TrainingSettings
    view: ViewSettings

    @property
    def swept_lam(self) -> float:
        return self.model.lam if self.view.sweep_lam is None else self.view.sweep_lam

    def get(self, name: str) -> Any:
        return getattr(getattr(self, GROUPS[name]), name)

    def format(self, name: str) -> str:
        return get_codec(name).format(self.get(name))


CLASSES: dict[str, Any] = {
    "data": DataSettings,
    "model": ModelSettings,
    "training": TrainingSettings,
    "view": ViewSettings,
}
GROUPS = {each.name: group for group, cls in CLASSES.items() for each in fields(cls)}
SPECS: dict[str, SettingSpec] = {
    each.name: each.metadata["spec"] for cls in CLASSES.values() for each in fields(cls)
}
NAMES_BY_LINK_KEY = {spec.link_key: name for name, spec in SPECS.items() if spec.link_key}


def get_codec(name: str) -> Codec:
    if (codec := SPECS[name].codec) is None:
        raise KeyError(f"The setting {name} has no text form.")
    return codec


def build_settings(patch: SettingsPatch) -> Settings:
    values: dict[str, dict[str, Any]] = {group: {} for group in CLASSES}
    for name, value in patch.items():
        values[GROUPS[name]][name] = value
    return Settings(**{group: cls(**values[group]) for group, cls in CLASSES.items()})


def parse_setting(codec: Codec, text: str, label: str, outcome: str = "was ignored") -> Any:
    """Raise an InputError that names the setting by `label`."""
    try:
        return codec.parse(text.strip())
    except ValueError as error:
        raise InputError(f"{label} must be {error}; {quote_text(text)} {outcome}.") from error
