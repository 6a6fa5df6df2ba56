"""Users' text, names and lists as they appear in messages and labels."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from core.terms import SUBSCRIPTS

UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def replace_unprintable(text: str) -> str:
    """Control characters and lone surrogates are invalid in XML and in UTF-8."""
    return UNPRINTABLE.sub("\ufffd", text)


def truncate_text(text: str, length: int = 40) -> str:
    text = " ".join(replace_unprintable(text[: 4 * length]).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def abbreviate_names(names: Sequence[str], length: int) -> list[str]:
    """Truncate each name. Names that would then be equal keep the part in which they differ."""
    truncated = [truncate_text(name, length) for name in names]
    abbreviations = []
    for name, short_name in zip(names, truncated, strict=True):
        rivals = [n for n, t in zip(names, truncated, strict=True) if t == short_name and n != name]
        if rivals:
            shared_length = max(_find_first_difference(name, rival) for rival in rivals)
            head = truncate_text(name, length // 2)
            tail_length = length - len(head)
            start = max(0, min(shared_length - tail_length // 2, len(name) - tail_length))
            short_name = head + truncate_text(name[start:], tail_length)
        abbreviations.append(short_name)
    return [
        f"{name} ({index})" if abbreviations.count(name) > 1 else name
        for index, name in enumerate(abbreviations)
    ]


def _find_first_difference(first: str, second: str) -> int:
    return next(i for i, (a, b) in enumerate(zip_longest(first, second)) if a != b)


def quote_text(text: str) -> str:
    return f"“{truncate_text(text)}”"


def format_list(items: Iterable[object], max_count: int = 6) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:max_count]) + (", …" if len(texts) > max_count else "")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def format_weight_total(total: float) -> str:
    """A count of rows, which weights may make fractional."""
    return f"{total:,.0f}" if abs(total - round(total)) <= 1e-9 * total else f"{total:,.7g}"


def format_subscript(index: int) -> str:
    return str(index).translate(SUBSCRIPTS)


def format_weight_names(term_count: int) -> list[str]:
    """w₁, w₂, …, and then b."""
    names = ["w"] if term_count == 1 else [f"w{format_subscript(j + 1)}" for j in range(term_count)]
    return [*names, "b"]


def format_collinearity(terms: Sequence[str], collinear_indices: Iterable[int]) -> str:
    """Return a note on the weights that are not unique, or "" if all are. Index −1 is the bias."""
    names = ["the bias" if j == -1 else quote_text(terms[j]) for j in collinear_indices]
    if not names:
        return ""
    return (
        f"The weights of {format_list(names, 12)} are not unique, as a term is constant or a "
        "combination of the others. Drop a feature, or set λ above 0."
    )
