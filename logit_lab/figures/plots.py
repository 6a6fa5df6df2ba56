"""A plot, and the Plotly figure that gives it axes and a legend.

Figures are plain dictionaries, as building Plotly's own objects would take longer than the
training. Colors such as "@ink" are roles that the player fills in from the theme.
"""

import html
import math
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from core.arrays import Matrix, Vector
from logit_lab.formatting import truncate_text
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import GestureSpec, Plot
from logit_lab.protocol.layers import Layer, ModelSpec

type PlotlySpec = dict[str, Any]
PROBABILITY_TICKS = {0.0: "0", 0.5: "0.5", 1.0: "1"}


def escape_plotly_text(text: str, length: int = 40) -> str:
    """Users' text in a form that Plotly shows as it is, and not as markup or a template."""
    escaped = html.escape(truncate_text(text, length), quote=False)
    return escaped.replace("%", "&#37;").replace("$", "&#36;")


def make_axis(
    title: str, low: float, high: float, ticks: Mapping[float, str] | None = None, **options: Any
) -> PlotlySpec:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 15}},
        "range": [float(low), float(high)],
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "mirror": True,
        "linecolor": "@line",
        "ticks": "outside",
        "ticklen": 4,
        "tickcolor": "@line",
        "tickfont": {"color": "@muted"},
        "exponentformat": "power",
        "automargin": True,
        **({"tickvals": list(ticks), "ticktext": list(ticks.values())} if ticks else {}),
        **options,
    }


def make_hidden_axis(low: float, high: float) -> PlotlySpec:
    return make_axis("", low, high, visible=False)


def make_power_ticks(low: float, high: float) -> dict[float, str]:
    """Ticks for an axis that holds log₁₀ of its values."""
    powers = range(math.ceil(low), math.floor(high) + 1)
    return {p: f"10<sup>{p}</sup>".replace("-", "−") for p in powers[:: 1 + len(powers) // 6]}


def make_legend_entry(
    name: str, color: str, symbol: str | None = None, dash: str = "solid", part: str = ""
) -> PlotlySpec:
    """A marker or, without a `symbol`, a line. It has no points: the canvas paints those."""
    color = color if color.startswith("#") else f"@{color}"
    style = (
        {"mode": "markers", "marker": {"color": color, "symbol": symbol, "size": 11}}
        if symbol
        else {"mode": "lines", "line": {"color": color, "dash": dash, "width": 2.5}}
    )
    return {"type": "scatter", "x": [None], "y": [None], "name": name, "meta": part, **style}


def _make_layout(**options: Any) -> PlotlySpec:
    return {
        "font": {"family": "sans-serif", "size": 14, "color": "@ink"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": False,
        **options,
    }


def make_figure(
    x: PlotlySpec,
    y: PlotlySpec,
    legend: Sequence[PlotlySpec] = (),
    has_equal_scales: bool = False,
    can_zoom: bool = False,
) -> PlotlySpec:
    """With `has_equal_scales`, right angles and circles are not distorted."""
    margin = {"l": 4, "r": 4, "b": 4} if x.get("visible") is False else {"l": 54, "r": 12, "b": 44}
    is_fixed = {"fixedrange": not (can_zoom or has_equal_scales)}
    layout = _make_layout(
        xaxis=x | is_fixed,
        yaxis=y | is_fixed | ({"scaleanchor": "x"} if has_equal_scales else {}),
        dragmode="zoom" if can_zoom else False,
        margin=margin | {"t": 30 if legend else 8},
        showlegend=bool(legend),
        legend={
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    )
    return {"data": list(legend), "layout": layout}


def make_figure_3d(titles: Sequence[str], ranges: Matrix, *traces: PlotlySpec) -> PlotlySpec:
    """`ranges` has a row of two limits for each axis."""
    style = {"gridcolor": "@line", "showbackground": False, "showspikes": False, "nticks": 5}
    axes = {
        f"{name}axis": style | {"title": {"text": title}, "tickfont": {"size": 12}, "range": limits}
        for name, title, limits in zip("xyz", titles, ranges.tolist(), strict=True)
    }
    camera = {"eye": {"x": -1.15, "y": -1.65, "z": 0.85}, "center": {"z": -0.15}}
    layout = _make_layout(
        scene=axes | {"aspectmode": "cube", "camera": camera},
        margin=dict.fromkeys("lrtb", 0),
        showlegend=False,
        uirevision="3d",  # keeps the visitor's rotation
    )
    return {"data": list(traces), "layout": layout}


def make_surface(points: Matrix, heights: Vector, colors: Sequence[str]) -> PlotlySpec:
    """`points` come from `make_grid`."""
    side = math.isqrt(len(points))
    x, y, z = points[:side, 0], points[::side, 1], heights.reshape(side, side)
    scale = [[i / (len(colors) - 1), color] for i, color in enumerate(colors)]
    grid = {"x": x.tolist(), "y": y.tolist(), "z": z.tolist()}
    return {"type": "surface", "colorscale": scale, "showscale": False, "opacity": 0.8, **grid}


def make_scatter_3d(points: Matrix, color: str, marker_size: float = 0) -> PlotlySpec:
    """`points` is (n, 3). Without a `marker_size` they form a line."""
    style = (
        {"mode": "markers", "marker": {"color": color, "size": marker_size}}
        if marker_size
        else {"mode": "lines", "line": {"color": color, "width": 6}}
    )
    return {"type": "scatter3d", **dict(zip("xyz", points.T.tolist(), strict=True)), **style}


def make_seek_gestures(x: np.ndarray) -> list[GestureSpec]:
    """The gesture that moves the player to the frame whose x is under the pointer."""
    return [GestureSpec("seek", frame_positions=x.astype(float))]


def make_plot(
    name: str, description: str, figure: PlotlySpec, *layers: Layer | None, **options: Any
) -> Plot:
    kept = list(filter(None, layers))
    is_animated = any(map(_is_animated, kept))
    return Plot(name, description, figure, kept, is_animated, part=f"{name}-plot", **options)


def _is_animated(record: Layer | ModelSpec) -> bool:
    return any(getattr(record, name, None) for name in ("is_trail", "text_by_frame")) or any(
        isinstance(value, Frames) or (isinstance(value, ModelSpec) and _is_animated(value))
        for value in msgspec.structs.astuple(record)
    )
