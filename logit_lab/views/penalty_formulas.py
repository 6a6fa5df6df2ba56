"""The penalty in numbers: the cost at each λ, the terms in use, and typed weights."""

import numpy as np

from core.penalty import Penalty
from logit_lab.analysis.splits import Split
from logit_lab.analysis.sweep import Sweep
from logit_lab.components.blocks import OptionalBlock, make_box, make_text
from logit_lab.components.controls import make_text_input
from logit_lab.components.markup import Content, make_fraction
from logit_lab.components.numbers import (
    format_for_input,
    format_number,
    format_operand,
    format_significant,
    make_live_number,
    make_live_text,
)
from logit_lab.formatting import abbreviate_names, format_list, format_weight_total
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import ViewSettings
from logit_lab.views.readouts import format_term_labels

MAX_FORMULA_TERMS = 9


def render_cost(sweep: Sweep, lam: Content) -> Content:
    w, ratio = sweep.path.training_W[:, :, :-1], sweep.problem.l1_ratio
    loss, m = (
        make_live_number(sweep.training_losses, 5),
        format_weight_total(sweep.problem.objective.total_weight),
    )
    sizes, squares = (make_live_number(each.sum(axis=(1, 2)), 2, 5) for each in (np.abs(w), w**2))
    if not ratio:
        return t"J = data loss + λ/(2m)·Σw² = {loss} + {lam} / (2 × {m}) × {squares}"
    if ratio == 1:
        return t"J = data loss + λ/m·Σ|w| = {loss} + {lam} / {m} × {sizes}"
    parts = t"{format_operand(ratio)} × {sizes} + {format_operand((1 - ratio) / 2)} × {squares}"
    return t"J = data loss + λ/m·(ρ·Σ|w| + (1 − ρ)/2·Σw²) = {loss} + {lam} / {m} × ({parts})"


def build_sparse_formula(split: Split, sweep: Sweep) -> OptionalBlock:
    """The score with only the terms whose weights are not 0, at each λ."""
    problem = sweep.problem
    if not problem.l1_ratio:
        return None
    W, texts = problem.features.report_weights(sweep.path.training_W), []
    names = abbreviate_names(format_term_labels(split, problem.features), 16)
    for weights in W:
        used = np.flatnonzero(weights[:, :-1].any(axis=0)).tolist()
        shown, rest = used[:MAX_FORMULA_TERMS], len(used) - MAX_FORMULA_TERMS
        if len(weights) > 1:
            texts.append(
                "In use: "
                f"{format_list((names[j] for j in used), MAX_FORMULA_TERMS) or 'only the biases'}"
            )
            continue
        addends = [
            f"{'−' if weights[0, j] < 0 else '+'}"
            f"\u00a0{format_significant(abs(weights[0, j]), 3)}·{names[j]}"
            for j in shown
        ]
        texts.append(
            " ".join(
                [
                    "z =",
                    format_significant(weights[0, -1], 3),
                    *addends,
                    *[f"+ {rest} more"] * (rest > 0),
                ]
            )
        )
    return make_text(make_live_text(texts), "formula sparse", "sparse", part="terms")


def build_calculator(view: ViewSettings) -> list[Block]:
    weights, lam, m = view.calculator_weights, view.calculator_lam, view.calculator_row_count
    squares = " + ".join(f"{format_operand(w, 8)}²" for w in weights)
    penalty = float(Penalty(lam, m).cost(np.array([[*weights, 0]])))
    fraction = make_fraction(format_operand(lam, 8), f"2 × {m:,}")
    return [
        make_box(
            "wide", make_text_input("calculator_weights", ", ".join(map(format_for_input, weights)))
        ),
        make_box(
            "pair",
            make_text_input("calculator_lam", format_for_input(lam)),
            make_text_input("calculator_row_count", str(m)),
        ),
        make_text(
            t"{fraction} × ({squares}) = <b>{format_number(penalty)}</b>", "formula", part="formula"
        ),
        make_text(
            f"Notes that leave out the ½ get {format_number(2 * penalty)}.", "quiet", part="formula"
        ),
    ]
