"""Softmax on scores that the visitor sets."""

import math

import numpy as np

import core
from core.arrays import Vector
from logit_lab.analysis.sweep import make_log_stops
from logit_lab.components.blocks import (
    make_box,
    make_formula,
    make_heat_cell,
    make_matrix,
    make_text,
)
from logit_lab.components.controls import (
    make_even_stops,
    make_item_sliders,
    make_select,
    make_slider,
)
from logit_lab.components.markup import make_fraction
from logit_lab.components.numbers import (
    format_number,
    format_numbers,
    format_operand,
    format_significant,
)
from logit_lab.components.palette import make_swatch
from logit_lab.figures.softmax_plots import build_bar_plot, build_triangle_plot
from logit_lab.formatting import format_subscript
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import Settings, SettingsPatch, ViewSettings
from logit_lab.views.page import View
from logit_lab.views.prose import build_derivation, build_examples, build_lesson

MAX_SCORES = 6
JACOBIAN_DERIVATION = (
    (r"\log p_k = z_k - \log \sum e^{z_j}", ""),
    (r"\partial \log p_k / \partial z_i = 1[i = k] - p_i", ""),
    (r"\partial p_k / \partial z_i = p_k\,(1[i = k] - p_i)", ""),
    (r"\partial\,\text{loss} / \partial z = p - y", "as the loss is −log p of the label"),
)


def _get_scores(view: ViewSettings) -> Vector:
    return np.asarray((np.array(view.scores) + view.score_shift) / view.temperature)


def _build_controls(view: ViewSettings) -> list[Block]:
    scores, stops = view.scores, make_even_stops(-5, 5, 0.1)
    examples: dict[str, SettingsPatch] = {
        "2, 1, 0.1": {"scores": (2, 1, 0.1), "score_shift": 0, "temperature": 1}
    }
    if len(scores) < MAX_SCORES:
        examples["+ class"] = {"scores": (*scores, 0)}
    if len(scores) > 2:
        examples["− class"] = {"scores": scores[:-1]}
    return [
        *make_item_sliders(
            "scores", [f"Score z{format_subscript(k)}" for k in range(len(scores))], scores, stops
        ),
        make_slider("score_shift", view.score_shift, stops),
        make_slider(
            "temperature", view.temperature, make_log_stops(-1, 1), "Every score is divided by it"
        ),
        build_examples(examples),
    ]


def build_scores_view(settings: Settings) -> View:
    z = _get_scores(settings.view)
    exponentials, p = np.exp(z), core.softmax(z)
    k, (*addends, total) = (
        int(p.argmax()),
        format_numbers([*exponentials, exponentials.sum()], 3, 4),
    )
    stages = (
        build_bar_plot("z", "scores z", z, 5, is_draggable=True),
        build_bar_plot(
            "raised", "→ eᶻ", exponentials, 10.0 ** math.ceil(math.log10(exponentials.max()))
        ),
        build_bar_plot("p", "→ probabilities p", p, 1),
    )
    return View(
        controls=[
            build_lesson(
                "Softmax makes every score positive, then divides by the total. Only differences "
                "between scores matter.",
                "Add the same to all: p holds still.",
            ),
            *_build_controls(settings.view),
        ],
        main=[make_box("pair", *stages)],
        side=[
            make_formula(
                t"Σ e<sup>z</sup> = {' + '.join(addends)} = {total}",
                t"p{format_subscript(k)} = {make_fraction(addends[k], total)} = <b>{p[k]:.3f}</b>",
                f"p = ({', '.join(format_numbers(p, 3, 0))})",
                t"The argmax is <b>{make_swatch(k, f'class {k}')}</b>",
            ),
            build_triangle_plot(p) if len(p) == 3 else None,
        ],
    )


def build_jacobian_view(settings: Settings) -> View:
    temperature, p = settings.view.temperature, core.softmax(_get_scores(settings.view))
    slopes = (
        core.softmax_jacobian(p) / temperature
    )  # the chain rule, as each score is divided by it
    view, z = settings.view, _get_scores(settings.view)
    index = min(view.focus_class, len(p) - 1)
    nudged = core.softmax(z + view.nudge / temperature * (np.arange(len(p)) == index))
    cells = [
        [
            t'<div class="{bool(view.nudge) and i == index and "picked-column"}">'
            t"{make_heat_cell(format_number(d, 3, 0), 4 * temperature * abs(d), d >= 0)}</div>"
            for i, d in enumerate(row)
        ]
        for row in slopes
    ]
    changes = ", ".join(format_numbers((nudged - p) / (view.nudge or 1), 3, 0))
    symbol = f"z{format_subscript(index)}"
    names = [make_swatch(k, str(k)) for k in range(len(p))]
    divisor = "" if temperature == 1 else f" / {format_operand(temperature)}"
    title = t"(diag(p) − pp<sup>T</sup>){divisor}" if divisor else t"diag(p) − pp<sup>T</sup>"
    first, second = format_numbers(p[:2], 4 if temperature >= 1 else 5, 0)
    return View(
        controls=[
            build_lesson(
                "Raise one score and its probability grows by just what the others lose, "
                "so each row sums to 0.",
                "Nudge one score, and compare the change with its column.",
            ),
            make_select(
                "focus_class",
                index,
                {k: f"z{format_subscript(k)}" for k in range(len(p))},
                "Score to nudge",
            ),
            make_slider("nudge", view.nudge, make_even_stops(-1, 1, 0.05)),
            *_build_controls(settings.view),
        ],
        main=[
            build_bar_plot("p", "probabilities p", nudged, 1, previous=p if view.nudge else None),
            make_formula(
                t"{symbol} nudged by {format_significant(view.nudge)}: "
                t"Δp / Δ{symbol} = <b>({changes})</b>",
                part="change",
            )
            if view.nudge
            else None,
        ],
        side=[
            make_text(
                t"<h2>The Jacobian, {title}</h2>Row k, column i: "
                t"how p<sub>k</sub> changes with z<sub>i</sub>.",
                part="matrix",
            ),
            make_text(make_matrix(names, cells, "∂pₖ/∂zᵢ"), "large", part="matrix"),
            make_formula(
                t"∂p₀/∂z₀ = {first} × (1 − {first}){divisor} = <b>"
                t"{format_number(slopes[0, 0], 3, 0)}</b>",
                t"∂p₀/∂z₁ = −{first} × {second}{divisor} = <b>"
                t"{format_number(slopes[0, 1], 3, 0)}</b>",
                f"The rows sum to {', '.join(format_numbers(slopes.sum(axis=1), 3, 0))}.",
            ),
            build_derivation(
                settings.view,
                f"Where it comes from{divisor and ', at temperature 1'}",
                *JACOBIAN_DERIVATION,
            ),
        ],
        layout="even",
    )


def drag_score(settings: Settings, x: float, y: float) -> SettingsPatch:
    view = settings.view
    k = min(max(round(x), 0), len(view.scores) - 1)
    value = float(np.clip(round(y * view.temperature - view.score_shift, 1), -20, 20)) + 0.0
    return {"scores": (*view.scores[:k], value, *view.scores[k + 1 :])}
