"""Two logistic units that the visitor places by hand, and a third that is trained on them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import core
from core.arrays import Matrix
from logit_lab.analysis.cache import cached
from logit_lab.analysis.slices import load_plane_split
from logit_lab.analysis.splits import Split, make_one_vs_rest
from logit_lab.analysis.training import TrainingRun, compute_run
from logit_lab.limits import InputError
from logit_lab.settings.schema import ModelSettings, Settings, TrainingSettings

SHARPNESS = 16  # the change in a unit's score across the whole plot
OUTPUT_MODEL = ModelSettings(standardize=True, lam=0.1)
OUTPUT_TRAINING = TrainingSettings("momentum", learning_rate=1.0, step_count=60)
DEFAULT_LINES = ((0.5, 0.15), (0.5, 0.85), (0.15, 0.5), (0.85, 0.5))  # as fractions of the plot


@dataclass(frozen=True, eq=False)
class HiddenUnits:
    split: Split  # two classes and two features
    handles: Matrix  # (4, 2): two points on each unit's boundary
    W: Matrix  # (2, 3), in the data's units

    def compute_outputs(self, X: Matrix) -> Matrix:
        return core.sigmoid(X @ self.W[:, :2].T + self.W[:, 2])

    @cached_property
    def output_split(self) -> Split:
        """The same rows, with the two units' outputs as their features."""
        data = self.split.dataset
        outputs = replace(
            data,
            X=self.compute_outputs(data.X),
            features=("h₁", "h₂"),
            fixed_ranges=(-0.1, 1.1) * 2,
            categories=(),
        )
        return replace(self.split, dataset=outputs, note="")

    def train_output(self) -> TrainingRun:
        return compute_run(self.output_split, OUTPUT_MODEL, OUTPUT_TRAINING)


def load_two_class_plane(settings: Settings) -> Split:
    split = make_one_vs_rest(load_plane_split(settings), settings.view.focus_class)
    if len(split.dataset.features) < 2:
        raise InputError("This picture needs data with two features.")
    return split


def get_hidden_units(settings: Settings) -> HiddenUnits:
    return _place_units(load_two_class_plane(settings), settings.view.unit_lines)


@cached
def _place_units(split: Split, lines: tuple[float, ...]) -> HiddenUnits:
    """A unit's score grows with the distance from its line, as the plot shows it."""
    ranges = np.reshape(split.dataset.get_axis_limits(), (2, 2))
    spans = np.ptp(ranges, axis=1)
    handles = np.reshape(lines, (4, 2)) if lines else ranges[:, 0] + spans * DEFAULT_LINES
    dx, dy = ((handles[1::2] - handles[::2]) / spans).T
    w = SHARPNESS * np.column_stack([dy, -dx]) / np.hypot(dx, dy).clip(min=1e-9)[:, None] / spans
    return HiddenUnits(split, handles, np.column_stack([w, -(w * handles[::2]).sum(axis=1)]))
