"""8×8 pictures, the pad that digits are drawn on, and the accuracy of reading them."""

from collections.abc import Sequence

import numpy as np

from core.arrays import FloatArray, Matrix, Vector
from logit_lab.components.palette import CLASS_COLORS, TEST_COLOR
from logit_lab.figures.layers import make_label, make_line, make_markers, make_polyline
from logit_lab.figures.plots import (
    make_axis,
    make_figure,
    make_hidden_axis,
    make_legend_entry,
    make_plot,
    make_power_ticks,
    make_seek_gestures,
)
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import ImageLayer, Layer
from logit_lab.protocol.messages import Timeline

DIGIT_NAMES = [str(k) for k in range(10)]
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
IMAGE_PITCH = 1.1, 1.35  # from one image to the next, across and down
SIGN_COLORS = {"ink counts against": CLASS_COLORS[0], "ink counts for": TEST_COLOR}
MAX_SHADE = 127  # a byte for each pixel, since a run has 128,000 of them


def build_image_grid(
    name: str,
    description: str,
    images: FloatArray,
    captions: Sequence[str],
    column_count: int = 4,
    is_signed: bool = False,
) -> Plot:
    """`images` is from −1 to 1, of shape (count, 64) or (frames, count, 64)."""
    colors = (CLASS_COLORS[0], TEST_COLOR) if is_signed else ("ink", "ink")
    legend = [
        make_legend_entry(text, color, "square") for text, color in SIGN_COLORS.items() if is_signed
    ]
    shades = np.rint(MAX_SHADE * images).astype(np.int8)
    layers: list[Layer] = []
    for i, caption in enumerate(captions):
        left, top = IMAGE_PITCH[0] * (i % column_count), -IMAGE_PITCH[1] * (i // column_count)
        values = Frames(shades[:, i]) if images.ndim == 3 else shades[i]
        layers += [
            ImageLayer(values, 8, (left, left + 1, top - 1, top), colors, full_scale=MAX_SHADE),
            make_polyline(UNIT_SQUARE + [left, top - 1], "line", 1),
            make_label(
                left + 0.5, top, caption, "ink", "center", (0, -6), 1 if column_count > 1 else None
            ),
        ]
    row_count = -(-len(captions) // column_count)
    x = make_hidden_axis(-0.05, IMAGE_PITCH[0] * column_count - 0.05)
    y = make_hidden_axis(0.3 - IMAGE_PITCH[1] * row_count, 0.25)
    return make_plot(name, description, make_figure(x, y, legend, has_equal_scales=True), *layers)


def build_accuracy_plot(timeline: Timeline, accuracy: Vector) -> Plot:
    x, x_axis = timeline.values, make_axis("step", -5, timeline.values[-1] + 5)
    if timeline.name == "sweep_lam":
        x = np.log10(x)
        x_axis = make_axis("λ", x[0] - 0.2, x[-1] + 0.2, make_power_ticks(x[0], x[-1]))
    return make_plot(
        "accuracy",
        "The accuracy on the test images.",
        make_figure(
            x_axis, make_axis("test accuracy", accuracy.min() - 0.04, 1.02, tickformat=".0%")
        ),
        make_line(x, accuracy, "accent", is_trail=timeline.name == "step"),
        make_markers(Frames(x), Frames(accuracy)),
        gestures=make_seek_gestures(x),
    )


def build_drawing_pad(strokes: Sequence[Matrix]) -> Plot:
    return make_plot(
        "pad",
        "A pad to draw a digit on.",
        make_figure(
            make_hidden_axis(-0.01, 1.01), make_hidden_axis(-0.01, 1.01), has_equal_scales=True
        ),
        make_polyline(UNIT_SQUARE, "muted", 1, fill_opacity=0.06),
        None if strokes else make_label(0.5, 0.5, "Draw a digit here", "muted", "center", (0, 0)),
        *(make_polyline([*stroke, stroke[-1]], width=24) for stroke in strokes),
        gestures=[GestureSpec("ink")],
    )
