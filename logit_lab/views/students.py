"""The loss and its gradient, on a few students whose numbers can be followed by hand."""

import numpy as np

import core
from logit_lab.analysis.loss_race import compute_label_probabilities, load_students
from logit_lab.components.blocks import make_box, make_formula
from logit_lab.components.controls import make_even_stops, make_item_sliders, make_radios
from logit_lab.components.numbers import (
    format_number,
    format_numbers,
    format_operand,
    format_significant,
)
from logit_lab.components.parts import tag_part
from logit_lab.figures.loss_shapes import (
    TILT_OFFSET,
    build_gradient_plot,
    build_product_plot,
    build_students_plot,
)
from logit_lab.settings.schema import Settings, SettingsPatch
from logit_lab.views.page import View
from logit_lab.views.prose import build_derivation, build_lesson

LIKELIHOOD_DERIVATION = (
    (r"P(y) = p^y (1-p)^{1-y}", "one stem"),
    (r"L = \prod p^y (1-p)^{1-y}", "draws multiply"),
    (r"\log L = \sum [y \log p + (1-y) \log(1-p)]", ""),
    (r"\log L = -m \times \text{mean loss}", ""),
)


def build_students_view(settings: Settings) -> View:
    curve, (hours, y) = settings.view.curve, load_students()
    stems = compute_label_probabilities(curve)
    factors = " × ".join(format_numbers(stems, 4, 4))
    likelihood = format_number(stems.prod(), 4, 3)
    return View(
        controls=[
            build_lesson(
                "Each stem is the probability that the curve gives to what really happened. "
                "Their product is the likelihood.",
                "Drag the curve by its rings, and make the product as large as you can.",
            ),
            *make_item_sliders(
                "curve", ("Steepness", "Midpoint"), curve, make_even_stops(-2, 9, 0.05)
            ),
        ],
        main=[build_students_plot(hours, y, curve)],
        side=[
            make_formula(t"likelihood = {factors} = <b>{likelihood}</b>"),
            build_product_plot(stems, y),
            build_derivation(settings.view, "From likelihood to loss", *LIKELIHOOD_DERIVATION),
        ],
        summary=f"Likelihood {likelihood}",
    )


def shift_curve(settings: Settings, x: float, _: float) -> SettingsPatch:
    return {"curve": (settings.view.curve[0], round(min(max(x, 0), 9), 2))}


def tilt_curve(settings: Settings, _: float, y: float) -> SettingsPatch:
    steepness = float(core.logit(np.clip(y, 0.002, 0.998))) / TILT_OFFSET
    return {"curve": (round(steepness, 2) + 0.0, settings.view.curve[1])}


def _format_partial(numerator: str, denominator: str) -> str:
    return rf"\dfrac{{\text{{∂{numerator}}}}}{{\text{{∂{denominator}}}}}"


def build_chain_rule_view(settings: Settings) -> View:
    view = settings.view
    (w, b, x), y = view.weight_bias_input, view.true_label
    z = w * x + b
    p, q = float(core.sigmoid(z)), float(core.sigmoid(-z))
    by_p = -1 / max(p, 1e-300) if y else 1 / max(q, 1e-300)
    p_text, q_text, x_text, by_p_text, by_z_text = (
        format_operand(value, 5) for value in (p, q, x, by_p, p * q)
    )
    slope, z_text = format_number((p - y) * x, 3), format_significant(round(z, 10), 9)
    by_w, partial_loss = _format_partial("loss", "w"), _format_partial("loss", "p")
    partial_p, partial_z = _format_partial("p", "z"), _format_partial("z", "w")
    division = f"−1 / {p_text}" if y else f"1 / {q_text}"
    lines = (
        (rf"{by_w} = {partial_loss}\cdot{partial_p}\cdot{partial_z}", "the chain rule"),
        (
            rf"{partial_loss} = \dfrac{{p - y}}{{p\,(1-p)}}",
            f"{division} = {format_significant(by_p)}",
        ),
        (rf"{partial_p} = p\,(1-p)", f"{p_text} × {q_text} = {format_significant(p * q)}"),
        (f"{partial_z} = x", f"so {by_p_text} × {by_z_text} × {x_text} = {slope}"),
        (rf"{by_w} = (p - y)\,x", f"({p_text} − {y}) × {x_text} = {slope}"),
    )
    return View(
        controls=[
            build_lesson(
                "The weight moves z, z moves p, and p moves the loss. "
                "Multiply the three slopes, and p(1 − p) cancels.",
                "Unfold the lines, then drag w.",
            ),
            make_radios("true_label", y, {0: "y = 0", 1: "y = 1"}),
            *make_item_sliders(
                "weight_bias_input",
                ("Weight w", "Bias b", "Hours x"),
                (w, b, x),
                make_even_stops(-6, 6, 0.1),
            ),
        ],
        main=[build_gradient_plot(w, b, x, y)],
        side=[
            make_formula(
                f"z = {format_operand(w, 10)} × {format_operand(x, 10)} + "
                f"{format_operand(b, 10)} = {z_text}",
                f"p = σ({z_text}) = {p_text}",
                f"The label is y = {y}.",
            ),
            tag_part(
                "derivation",
                make_box("worked-lines", build_derivation(view, "The slope of the loss", *lines)),
            ),
        ],
        layout="even",
    )


def drag_weight(settings: Settings, x: float, _: float) -> SettingsPatch:
    return {
        "weight_bias_input": (
            round(min(max(x, -6), 6), 2) + 0.0,
            *settings.view.weight_bias_input[1:],
        )
    }
