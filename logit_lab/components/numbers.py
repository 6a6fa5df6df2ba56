"""Numbers as they are printed. The notation and the digits are chosen here, for live ones too."""

import math
import re
from collections.abc import Sequence
from string.templatelib import Template

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Matrix
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Slot

ROUNDING_NOISE = 1e-14  # a smaller result is printed as 0
OPERAND_DIGITS = 6  # significant digits of a number that a reader will calculate with


def choose_precisions(values: ArrayLike, decimals: int, significant: int) -> np.ndarray:
    """Return each value's decimals or, if negative, its mantissa's in e notation.

    A value gets `decimals`, and more where it needs them to show `significant` digits.
    """
    sizes = np.abs(np.asarray(values, dtype=float))
    is_zero = ~((sizes > (ROUNDING_NOISE if significant < 4 else 0)) & (sizes < np.inf))
    exponents = np.floor(np.log10(np.where(is_zero, 1, sizes)))
    needed = np.where(is_zero | (significant == 0), 0, significant - 1 - exponents)
    is_extreme = (exponents >= 7) | ((exponents < -4) & (needed > decimals))
    mantissa_decimals = max(2, significant - 1)
    precisions = np.where(is_extreme, -mantissa_decimals, np.maximum(decimals, needed))
    return np.asarray(precisions, dtype=np.int8)


def apply_precision(value: float, precision: int) -> str:
    """As `applyPrecision` in frontend/numbers.js, which a test holds to this."""
    if math.isnan(value):
        return "–"
    return _tidy(f"{value:z.{precision}f}" if precision >= 0 else f"{value:.{-precision}e}")


def _tidy(text: str) -> str:
    if "e" in text:
        text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
    return text.replace("-", "−").replace("inf", "∞")


def format_numbers(values: ArrayLike, decimals: int = 4, significant: int = 2) -> list[str]:
    array = np.asarray(values, dtype=float).ravel()
    precisions = choose_precisions(array, decimals, significant)
    return list(map(apply_precision, array.tolist(), precisions.tolist(), strict=True))


def format_number(value: ArrayLike, decimals: int = 4, significant: int = 2) -> str:
    return format_numbers(value, decimals, significant)[0]


def format_significant(value: float, digits: int = 4) -> str:
    """With no trailing zeros."""
    return _tidy(format_for_input(float(f"{value:.{digits}g}")))


def format_operand(value: float, digits: int = OPERAND_DIGITS) -> str:
    """With enough digits to calculate with, and in parentheses if it is negative."""
    return parenthesize_negative(format_significant(value, digits))


def format_result(value: float, *addends: float) -> str:
    """With five significant digits, less those that cancel in the sum of the printed `addends`."""
    size = max(map(abs, (value, *addends)))
    if not ROUNDING_NOISE < size < math.inf:
        return format_significant(0 if size <= ROUNDING_NOISE else value)
    decimals = OPERAND_DIGITS - 2 - math.floor(math.log10(size))
    value = round(float(value), decimals)
    if decimals < 0 and value:  # zeros before the decimal point would read as exact
        return _tidy(np.format_float_scientific(value, trim="-"))
    return format_significant(value, OPERAND_DIGITS)


def format_for_input(value: float) -> str:
    """As a person would type it: 0.00001, but 1e-7."""
    if 1e-6 <= abs(value) < 1e-4:
        return np.format_float_positional(value, 12, fractional=False, trim="-")
    return f"{value:z.15g}".replace("e-0", "e-")


def parenthesize_negative(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def format_addend(value: float, decimals: int = 4) -> str:
    """As the next term of a sum, with its sign as the operator."""
    return f"{'−' if value < 0 else '+'} {format_number(abs(value), decimals)}"


def choose_weight_decimals(terms: Matrix) -> list[int]:
    """Return each weight's decimals, so that its product with any of its term's values has four."""
    sizes = np.abs(terms[:, :: 1 + terms.shape[1] // 2_000]).max(axis=1, initial=1)
    return [min(40, 4 + int(math.log10(size))) for size in sizes.tolist()]


def make_live_number(values: ArrayLike, decimals: int = 4, significant: int = 2) -> Template:
    """`values` has one number for each frame."""
    array = np.asarray(values, dtype=float)
    precisions = choose_precisions(array, decimals, significant)
    return t"<span {Slot(Frames(array), Frames(precisions))}></span>"


def make_live_percent(fractions: ArrayLike) -> Template:
    return t"{make_live_number(100 * np.asarray(fractions, dtype=float), 1, 0)}%"


def make_live_text(texts: Sequence[str], indices: ArrayLike | None = None) -> Template:
    """Frame i shows `texts[indices[i]]`, or else `texts[i]`."""
    values = np.arange(len(texts)) if indices is None else np.asarray(indices, dtype=int)
    return t"<span {Slot(Frames(values), texts=list(texts))}></span>"
