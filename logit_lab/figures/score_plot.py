"""Every row at its score, along the S-curve. It shows a model of any number of features."""

from collections.abc import Sequence

import numpy as np

import core
from core.arrays import Matrix
from core.scores import compute_log_odds
from logit_lab.analysis.slices import Slice
from logit_lab.figures.data_plot import get_class_colors, make_class_legend, make_point_set
from logit_lab.figures.layers import make_line, make_vertical_line
from logit_lab.figures.plots import (
    PROBABILITY_TICKS,
    escape_plotly_text,
    make_axis,
    make_figure,
    make_plot,
)
from logit_lab.formatting import abbreviate_names, replace_unprintable
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.layers import Layer, LineLayer, ModelSpec, ScoresLayer

MIN_SCORE_LIMIT, MAX_SCORE_LIMIT = 5, 30


def build_score_plot(
    plane: Slice, model: ModelSpec, final_scores: Matrix, focus: int, above: Sequence[Layer] = ()
) -> Plot:
    """The axis is sized for `final_scores` (R, m). A row beyond it is drawn at its end."""
    split, colors = plane.plotted, get_class_colors(plane.split)
    typical = np.quantile(np.abs(compute_log_odds(final_scores, focus)), 0.95)
    limit = float(np.clip(np.ceil(typical + 1), MIN_SCORE_LIMIT, MAX_SCORE_LIMIT))
    z, name = (
        np.linspace(-1.05 * limit, 1.05 * limit, 201),
        abbreviate_names(split.class_names, 30)[focus],
    )
    figure = make_figure(
        make_axis(
            "score z" if len(colors) == 2 else f"log-odds of {escape_plotly_text(name)}",
            z[0],
            z[-1],
        ),
        make_axis(f"p({escape_plotly_text(name)})", -0.17, 1.17, PROBABILITY_TICKS),
        make_class_legend(split),
    )
    return make_plot(
        "scores",
        replace_unprintable(
            f"Each row at its score: those of {name} above the S-curve, and the others below it."
        ),
        figure,
        LineLayer(
            Frames(np.repeat(model.threshold.values[:, None], 2, 1)),
            np.array([-1.0, 2.0]),
            "accent",
            2,
        )
        if isinstance(model.threshold, Frames)
        else make_vertical_line(0),
        make_line(z, core.sigmoid(z), "ink", 3),
        ScoresLayer(make_point_set(split), model, focus, limit, part="points"),
        *above,
    )
