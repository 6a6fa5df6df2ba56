"""ROC, precision–recall and calibration, for training and test rows together."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from core.arrays import Vector
from logit_lab.analysis.evaluation import BIN_COUNT, BinaryEvaluation
from logit_lab.components.palette import TEST_COLOR
from logit_lab.components.parts import tag_part
from logit_lab.figures.layers import make_label, make_line, make_markers, make_point_label
from logit_lab.figures.plots import (
    PROBABILITY_TICKS,
    PlotlySpec,
    make_axis,
    make_figure,
    make_legend_entry,
    make_plot,
    make_seek_gestures,
)
from logit_lab.formatting import format_weight_total
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.layers import Layer

EVALUATION_COLORS = {"Training": "accent", "Test": TEST_COLOR}
type Evaluations = Mapping[str, BinaryEvaluation]


def _make_unit_square(x_title: str, y_title: str, evaluations: Evaluations) -> PlotlySpec:
    x, y = (make_axis(title, -0.05, 1.05, PROBABILITY_TICKS) for title in (x_title, y_title))
    return make_figure(
        x, y, [make_legend_entry(name, EVALUATION_COLORS[name]) for name in evaluations]
    )


def _make_diagonal() -> Layer:
    return make_line([0, 1], [0, 1], "muted", 1, is_dashed=True)


def build_roc_plot(evaluations: Evaluations) -> Plot:
    layers = [_make_diagonal()]
    for name, each in evaluations.items():
        counts, color = each.counts, EVALUATION_COLORS[name]
        layers += [
            make_line(each.false_positive_rates, each.recalls, color, 2),
            make_markers(Frames(counts.false_positive_rate), Frames(counts.recall), color),
        ]
    figure = _make_unit_square("ROC: false positive rate", "recall", evaluations)
    area = f"Its area is {evaluations['Training'].auc:.3f}."
    return make_plot(
        "roc", "Recall against the false positive rate.", figure, *layers, result_text=area
    )


def build_precision_plot(evaluations: Evaluations) -> Plot:
    layers: list[Layer] = []
    for name, each in evaluations.items():
        counts, color = each.counts, EVALUATION_COLORS[name]
        layers += [
            make_line(each.recalls, each.precisions, color, 2),
            make_markers(Frames(counts.recall), Frames(counts.precision), color),
        ]
    figure = _make_unit_square("recall", "precision", evaluations)
    return make_plot("precision", "Precision against recall.", figure, *layers)


def build_calibration_plot(evaluations: Evaluations) -> Plot:
    layers = [_make_diagonal()]
    for name, each in evaluations.items():
        color = EVALUATION_COLORS[name]
        x, y, counts = each.calibration
        offset = (-9, -8) if name == "Training" else (9, 18)
        layers += [make_line(x, y, color), make_markers(x, y, color)]
        layers += [
            make_point_label(point, f"{count:,}", color, "center", offset)
            for point, count in zip(np.column_stack([x, y]), counts.tolist(), strict=True)
        ]
    figure = _make_unit_square("mean predicted probability", "share that is positive", evaluations)
    description = "How often the class occurs, in each of ten bands of predicted probability."
    return make_plot("calibration", description, figure, *layers)


def build_histogram_plot(
    evaluation: BinaryEvaluation, thresholds: Vector, colors: Sequence[str]
) -> Plot:
    """The positives' probabilities above the axis, and the negatives' below, each on its own
    scale.
    """
    edges, counts = np.linspace(0, 1, BIN_COUNT + 1), evaluation.counts
    heights = np.sqrt(
        evaluation.histograms / evaluation.histograms.max(axis=1, keepdims=True).clip(min=1)
    )
    ends = np.column_stack([thresholds, thresholds, np.full((len(thresholds), 2), 2)])
    layers: list[Layer] = [make_line(Frames(ends), [-2, 2, 2, -2], "accent", 0, fill_opacity=0.08)]
    for sign, values, color in zip((-1, 1), heights, colors, strict=True):
        layers.append(
            make_line(
                edges.repeat(2), sign * np.r_[0, values.repeat(2), 0], color, 1.5, fill_opacity=0.55
            )
        )
    for title, values, side, y in (
        ("missed", counts.fn, -1, 1.14), ("caught", counts.tp, 1, 1.14),
        ("cleared", counts.tn, -1, -1.22), ("false alarms", counts.fp, 1, -1.22),
    ):  # fmt: skip
        label = make_label((side + 1) / 2, y, "", "ink", "right" if side > 0 else "left", (0, 0))
        texts = [f"{format_weight_total(count)} {title}" for count in values.tolist()]
        layers.append(msgspec.structs.replace(label, text_by_frame=texts, part="counts"))
    ticks = {-0.5: "truly no", 0.5: "truly yes"}
    return make_plot(
        "histograms",
        "The predicted probabilities of the true positives and negatives, with the threshold.",
        make_figure(
            make_axis("predicted p, on the training rows", -0.02, 1.02),
            make_axis("√count", -1.32, 1.32, ticks, tickangle=-90),
        ),
        *layers,
        make_line(Frames(ends[:, :2]), [-2, 2], "accent", 3),
        make_markers(Frames(thresholds), 0, radius=9, is_hollow=True),
        gestures=make_seek_gestures(thresholds),
    )


def build_error_cost_plot(thresholds: Vector, totals: Vector) -> Plot:
    best, top = int(totals.argmin()), 1.08 * float(np.quantile(totals, 0.95)) or 1
    return make_plot(
        "costs",
        "The total cost of the errors against the threshold.",
        make_figure(make_axis("threshold", -0.02, 1.02), make_axis("cost of the errors", 0, top)),
        make_line(thresholds, totals, "accent", 3),
        tag_part("best", make_markers(thresholds[best], totals[best], "ink", 7, "star")),
        make_markers(Frames(thresholds), Frames(totals.clip(max=top)), radius=7),
        gestures=make_seek_gestures(thresholds),
    )
