"""The model drawn as a neuron: its inputs, its weights as lines, the sum and σ."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from core.arrays import FloatArray, Matrix, Vector
from core.derived_terms import DERIVED_TERMS
from core.features import FeatureTransform
from core.scores import compute_probabilities, encode_targets
from core.terms import TermSet
from logit_lab.analysis.landscape import make_grid
from logit_lab.analysis.splits import Split
from logit_lab.components.numbers import choose_precisions, format_significant
from logit_lab.datasets.dataset import Dataset
from logit_lab.figures.data_plot import get_class_colors
from logit_lab.figures.layers import make_label, make_line, make_markers, make_rectangle
from logit_lab.figures.plots import make_figure, make_hidden_axis, make_plot
from logit_lab.formatting import format_subscript
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import ImageLayer, Layer, LinksLayer

THUMBNAIL_SIDE, THUMBNAIL_RADIUS = 28, 0.42
MAX_INPUTS = 4
BACKWARD_COLOR = "#d63a9a"


def _make_diagram(
    name: str, description: str, size: tuple[float, float], *layers: Layer | None, **options: Any
) -> Plot:
    """y runs downward from 0."""
    figure = make_figure(
        make_hidden_axis(0, size[0]),
        make_hidden_axis(-size[1], 0),
        has_equal_scales=options.pop("has_equal_scales", False),
    )
    return make_plot(name, description, figure, *layers, **options)


def _make_links(starts: Matrix, ends: Matrix, W: FloatArray, colors: tuple[str, str]) -> Layer:
    """A line from each start to each end. `W` is (frames, ends, starts)."""
    points = np.concatenate(np.broadcast_arrays(starts[None], ends[:, None]), axis=2)
    return LinksLayer(
        points, Frames((W / (np.abs(W[-1]).max() or 1)).clip(-1, 1)), colors, part="weights"
    )


def _get_sign_colors(split: Split) -> tuple[str, str]:
    colors = get_class_colors(split)
    return (colors[0], colors[1]) if len(colors) == 2 else ("muted", "accent")


def _make_node(
    x: float, y: float, text: str, color: str = "ink", radius: float = 20
) -> list[Layer]:
    return [
        make_markers(x, y, color, radius, is_hollow=True),
        make_label(x, y, text, color, "center", (0, 5)),
    ]


def _list_term_weights(terms: TermSet, W: FloatArray) -> dict[str, FloatArray]:
    """Return each input's weights (frames, R) by its name. Higher powers share one, their norm."""
    names = terms.format_names()
    weights = {name: W[:, :, j] for j, name in enumerate(names) if len(terms.monomials[j]) <= 2}
    if rest := [j for j, name in enumerate(names) if name not in weights]:
        weights["higher powers"] = np.linalg.norm(W[:, :, rest], axis=2)
    return weights


def _make_full_term_set(data: Dataset) -> TermSet:
    return TermSet(len(data.features), 1, data.indicators, tuple(DERIVED_TERMS))


def list_term_rows(data: Dataset) -> list[tuple[str | None, str]]:
    """Return each row of the diagram: the key that it switches, if any, and its name."""
    available = _make_full_term_set(data)
    keys = [*[None] * len(data.features), *available.derived]
    return list(zip(keys, available.format_names(), strict=True))


def build_terms_diagram(split: Split, terms: TermSet, W: FloatArray) -> Plot:
    data, colors = split.dataset, _get_sign_colors(split)
    n = len(data.features)
    grid = make_grid(data.get_axis_limits(), THUMBNAIL_SIDE)[:, :n]
    shapes = _make_full_term_set(data).compute_inputs(grid)
    weights = _list_term_weights(terms, W)
    names = [name for _, name in list_term_rows(data)] + ["higher powers"] * (
        "higher powers" in weights
    )
    layers: list[Layer] = []
    for row, name in enumerate(names):
        y, is_on = -row - 0.5, name in weights
        layers.append(make_label(2.3, y, name, "ink" if is_on else "muted", "right", (0, 5)))
        if row < len(shapes):
            layers += _make_thumbnail(shapes[row], 3, y, colors, is_on)
    rows = [row for row, name in enumerate(names) if name in weights]
    R, height = W.shape[1], max(len(names), 8)
    ends = np.column_stack(
        [np.full(R, 7.6), -len(names) / 2 - min(1.6, height / R) * (np.arange(R) - (R - 1) / 2)]
    )
    starts = np.column_stack([np.full(len(rows), 3 + THUMBNAIL_RADIUS), -np.array(rows) - 0.5])
    links = _make_links(
        starts, ends, np.stack([weights[names[row]] for row in rows], axis=2), colors
    )
    for k, (x, y) in enumerate(ends.tolist()):
        layers += _make_node(
            x,
            y,
            "σ" if R == 1 else f"z{format_subscript(k)}",
            "ink" if R == 1 else get_class_colors(split)[k],
            min(24, 200 / R),
        )
    description = (
        f"The terms in use, each joined to the output by its weight: {', '.join(weights)}."
    )
    return _make_diagram(
        "terms",
        description,
        (8.5, height),
        links,
        *layers,
        has_equal_scales=True,
        gestures=[GestureSpec("toggle")],
    )


def _make_thumbnail(
    values: Vector, x: float, y: float, colors: tuple[str, str], is_on: bool
) -> list[Layer]:
    defined = values[np.isfinite(values)]
    centered = np.nan_to_num(
        values - (np.median(defined) if len(defined) else 0), posinf=0, neginf=0
    )
    scaled = (centered / (np.quantile(np.abs(centered), 0.9) or 1)).clip(-1, 1)
    left, right, bottom, top = limits = (
        x - THUMBNAIL_RADIUS,
        x + THUMBNAIL_RADIUS,
        y - THUMBNAIL_RADIUS,
        y + THUMBNAIL_RADIUS,
    )
    image = ImageLayer(
        (127 * scaled).astype(np.int8), THUMBNAIL_SIDE, limits, colors, 0.95 if is_on else 0.28, 127
    )
    frame = make_line(
        [left, right, right, left, left],
        [top, top, bottom, bottom, top],
        "ink" if is_on else "line",
        2 if is_on else 1,
    )
    return [image, frame]


def _make_number(
    x: float,
    y: float,
    text: str,
    values: ArrayLike,
    color: str = "ink",
    dy: float = 5,
    part: str = "forward",
) -> Layer:
    label = make_label(x, y, text, color, "center", (0, dy))
    array = np.asarray(values)
    return msgspec.structs.replace(
        label, number=Frames(array), precisions=Frames(choose_precisions(array, 3, 3)), part=part
    )


def build_neuron_diagram(
    split: Split, features: FeatureTransform, W: FloatArray, row: int, focus: int
) -> Plot:
    """Row `row`'s numbers at each frame, as the optimizer sees them. The weights are `focus`'s."""
    x, R = features.transform(split.dataset.X[row : row + 1])[:, 0], W.shape[1]
    Z, k = W @ x, focus if R > 1 else 0
    P = compute_probabilities(Z[:, :, None])[:, :, 0]
    errors = (
        P
        - encode_targets(
            np.searchsorted(split.nonempty_class_indices, split.dataset.y[row : row + 1]), R
        ).T
    )
    names = [*features.terms.format_names(separator=""), "bias"]
    shown = [*range(min(MAX_INPUTS, len(x) - 1)), -1]
    has_rest = len(shown) < len(x)
    ys = -10 * (np.arange(len(shown) + has_rest) + 0.5) / (len(shown) + has_rest)
    ends = np.column_stack([np.full(R, 6.0), -5 - min(2.6, 9 / R) * (np.arange(R) - (R - 1) / 2)])
    layers = [
        _make_links(
            np.column_stack([np.full(len(shown), 3.9), ys[: len(shown)]]),
            ends,
            W[:, :, shown],
            _get_sign_colors(split),
        )
    ]
    for j, y in zip(shown, ys.tolist(), strict=False):
        layers += [
            make_line([1.7, 3.9], [y, y], "muted", 1.5),
            make_markers(1.7, y, "ink", 6),
            make_label(
                1.7,
                y,
                "1" if j == -1 else f"{names[j]} = {format_significant(x[j], 5)}",
                "ink",
                "right",
                (-12, 5),
            ),
            _make_number(2.8, y, "b = " if j == -1 else "w = ", W[:, k, j], dy=-9, part="weights"),
            _make_number(
                2.6, y, "← (p − y)·x = ", errors[:, k] * x[j], BACKWARD_COLOR, 25, "backward"
            ),
        ]
    if has_rest:
        rest = slice(MAX_INPUTS, -1)
        layers.append(
            _make_number(
                2.5,
                ys[-1],
                f"Σ wx of {len(x) - len(shown)} more = ",
                W[:, k, rest] @ x[rest],
                "muted",
            )
        )
    if R > 1:
        layers += [
            make_rectangle((7.3, 7.9), (-9.5, -0.5), "muted", 0.2),
            make_label(7.6, -0.25, "softmax", "ink", "center", (0, 0)),
        ]
    for i, y in enumerate(ends[:, 1].tolist()):
        suffix, color = (
            format_subscript(i) * (R > 1),
            get_class_colors(split)[i] if R > 1 else "ink",
        )
        radius = min(20, 100 / R)
        layers += [
            make_line([6, 9.6], [y, y], color, 2, has_arrowhead=True),
            *_make_node(6, y, "Σ", color, radius),
            *(_make_node(7.6, y, "σ") if R == 1 else ()),
            _make_number(6.3, y, f"z{suffix} = ", Z[:, i], dy=-radius - 8),
            _make_number(9, y, f"p{suffix} = ", P[:, i], dy=-10),
            _make_number(
                8.9, y, "← p − y = ", errors[:, i], BACKWARD_COLOR, 36 if R == 1 else 19, "backward"
            ),
        ]
    description = (
        f"Row {row + 1} passes through the weights, the sum and {'σ' if R == 1 else 'softmax'}."
    )
    return _make_diagram("neuron", description, (10, 10), *layers)
