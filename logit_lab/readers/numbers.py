"""One cell's value, as people write numbers: 1234.5, 1.234,5, $1,234.50, 12 %, −3, (3), 3-."""

import math
import re

from logit_lab.readers.cells import Cell

BLANKS = " \t\u00a0\u202f\u2009"
UNITS = "%$€£¥₹₩₽"
MISSING_VALUES = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "?", "-", "--", "–", "—", ".", "..", "<na>", "missing"}
    | {"#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#null!", "#name?"}
)
# Full-width forms and dashes. NFKC would also turn 2² into 22.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–￥", "--¥")
CENSORED = re.compile(r"[<>≤≥]=?\s*[-+]?[.,]?\d")
INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
MAX_NUMBER_LENGTH = 400


def _compile_number_pattern(mark: str) -> re.Pattern[str]:
    group = f"[{',' if mark == '.' else '.'}'’{BLANKS}]"
    lakhs = "(?:,[0-9]{2})*" if mark == "." else ""
    integer = rf"[1-9][0-9]{{0,2}}{lakhs}(?:{group}[0-9]{{3}})+|[0-9]+"
    digits = rf"(?P<digits>(?:(?:{integer})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?)"
    unit = f"[{BLANKS}]?[{UNITS}]?[{BLANKS}]?"
    return re.compile(
        rf"(?P<open>\()?{unit}(?P<sign>[-+])?{unit}{digits}{unit}(?(open)\){unit}|(?(sign)|(?P<minus>-)?))"
    )


PATTERNS = {mark: _compile_number_pattern(mark) for mark in ".,"}
CLEANERS = {
    ".": str.maketrans("", "", f",'’{BLANKS}"),
    ",": str.maketrans(",", ".", f".'’{BLANKS}"),
}


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 10 and cell.lower() in MISSING_VALUES


def is_censored(cell: Cell) -> bool:
    """Whether the cell gives only a bound, such as <5."""
    return isinstance(cell, str) and bool(CENSORED.match(cell))


def is_number(cell: Cell) -> bool:
    return not (math.isnan(parse_number(cell, ".")) and math.isnan(parse_number(cell, ",")))


def parse_number(cell: Cell, decimal_mark: str) -> float:
    """Return the cell's value under `decimal_mark`, or NaN. 12% is 0.12, as in a workbook."""
    if not isinstance(cell, str) or len(cell) > MAX_NUMBER_LENGTH:
        return cell if isinstance(cell, float) else math.nan
    text = cell if cell.isascii() else cell.translate(TO_ASCII)
    if not (match := PATTERNS[decimal_mark].fullmatch(text)):
        return math.inf if INFINITY.fullmatch(text) else math.nan
    digits = match["digits"].translate(CLEANERS[decimal_mark])
    value = float(digits)
    if "%" in text:  # 12.3e-2 is correctly rounded, and 12.3 / 100 is not
        value = value / 100 if "e" in digits.lower() else float(f"{digits}e-2")
    return -value if match["open"] or match["minus"] or match["sign"] == "-" else value
