"""From a column of labels to classes."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import IndexArray
from core.categories import split_for_sorting
from core.validation import MAX_CLASSES
from logit_lab.formatting import format_list, quote_text
from logit_lab.limits import InputError
from logit_lab.readers.cells import Cell, Cells, format_cell
from logit_lab.readers.numbers import TO_ASCII, is_missing
from logit_lab.readers.table import ESCAPED_FORMULA

MAX_SPELLINGS = 5_000
INTEGER = re.compile(r"[-+]?[0-9]{1,15}([.,]0*)?(e\+?[0-9]{1,2})?")
FRACTION = re.compile(r"[-+]?[0-9]{0,15}[.,][0-9]+(e[-+]?[0-9]{1,2})?")
GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")  # AA, Aa and aa differ only by case


def normalize_label(label: str) -> str:
    """Return a key that spellings share: 1 and 1.0, or Yes and yes., but not 1.1 and 1.10."""
    text = " ".join(unicodedata.normalize("NFC", label).translate(TO_ASCII).split()).casefold()
    if INTEGER.fullmatch(text):
        return f"{float(text.replace(',', '.')):z.15g}"
    return re.sub(r"(?<=\w)[.!。]$", "", text)


def parse_numeric_label(label: str) -> float | None:
    text = normalize_label(label)
    is_number = INTEGER.fullmatch(text) or FRACTION.fullmatch(text)
    return float(text.replace(",", ".")) if is_number else None


def _get_sort_key(label: str) -> tuple[bool, float, list[str], str]:
    """Numbers by value, then words, with 2 before 10 inside those too."""
    value = parse_numeric_label(label)
    return value is None, value or 0, split_for_sorting(label), label


@dataclass(frozen=True, eq=False)
class Labels:
    names: list[str]  # in natural order
    spellings: list[list[str]]  # of each name, as the file has them
    codes: IndexArray  # each row's index into `names`

    def get_index(self, requested: str) -> int:
        if requested in self.names:
            return self.names.index(requested)
        keys = list(map(normalize_label, self.names))
        if keys.count(normalize_label(requested)) != 1:
            names = format_list(map(quote_text, filter(None, self.names)), MAX_CLASSES)
            raise InputError(
                f"No row has the label {quote_text(requested)}. The labels are {names}."
            )
        return keys.index(normalize_label(requested))

    def find_missing(self) -> list[int]:
        """Return the labels that only mark a gap. Beside "+", "-" is a class."""
        is_signed = "+" in self.names
        return [
            k for k, n in enumerate(self.names) if is_missing(n) and not (is_signed and n == "-")
        ]

    def find_outlier_labels(self, counts: IndexArray) -> list[int]:
        """Return likely typing errors: a word among numbers, or a rare one among large classes."""
        present, m = np.flatnonzero(counts).tolist(), int(counts.sum())
        # A rare "class 2" beside "class 0" and "class 1" was named on purpose.
        stems = [re.sub(r"\d+$", "", name) for name in self.names]
        stem_counts = Counter(stems[k] for k in present)
        suspects = [k for k in present if not stems[k] or stem_counts[stems[k]] < 2]
        words = [k for k in suspects if parse_numeric_label(self.names[k]) is None]
        word_count = counts[words].sum()
        is_few = word_count <= max(1, m / 20) and word_count < m / 8
        has_numbers = any(parse_numeric_label(self.names[k]) is not None for k in present)
        outliers = (
            words if has_numbers and is_few and (counts[words] <= max(2, m // 100)).all() else []
        )
        rare = [k for k in suspects if counts[k] <= max(2, m // 1000) and k not in outliers]
        large = [k for k in present if k not in rare and k not in outliers]
        if len(large) >= 2 and rare and counts[large].min() >= 10 * counts[rare].max():
            return sorted(outliers + rare)
        return outliers if len(present) - len(outliers) >= 2 else []


def read_labels(cells: Cells, column_name: str, is_exact: bool = False) -> Labels:
    """With `is_exact`, every spelling is a class of its own."""
    distinct, codes = cells.factorize()
    if len(distinct) > MAX_SPELLINGS:
        raise make_class_count_error(column_name, len(distinct), distinct[0])
    spellings = [ESCAPED_FORMULA.sub("", format_cell(cell)) for cell in distinct]
    keys = spellings if is_exact else _assign_keys(spellings)
    usage: dict[str, Counter[str]] = {}
    for key, spelling, count in zip(keys, spellings, np.bincount(codes).tolist(), strict=True):
        usage.setdefault(key, Counter())[spelling] += count
    names = {key: key if is_exact else _choose_name(key, usage[key]) for key in usage}
    order = sorted(usage, key=lambda key: _get_sort_key(names[key]))
    indices = {key: index for index, key in enumerate(order)}
    if (new_codes := [indices[key] for key in keys]) != list(range(len(keys))):
        codes = np.array(new_codes, dtype=np.intp).take(codes)
    return Labels([names[key] for key in order], [list(usage[key]) for key in order], codes)


def _assign_keys(spellings: list[str]) -> list[str]:
    keys = list(map(normalize_label, spellings))
    words = {key for key in keys if not is_missing(key)}
    is_case_sensitive = all(map(GENOTYPE.fullmatch, words)) or [len(w) for w in words] == [1]
    if is_case_sensitive:
        return [
            s if key.isalpha() or "/" in key else key
            for s, key in zip(spellings, keys, strict=True)
        ]
    return keys


def _choose_name(key: str, usage: Counter[str]) -> str:
    if INTEGER.fullmatch(key):
        return key
    name = max(usage, key=lambda spelling: (not spelling.endswith((".", "!")), usage[spelling]))
    return " ".join(name.split())


def make_class_count_error(column_name: str, count: int, example: Cell) -> InputError:
    column = f"The label {quote_text(column_name)}"
    if parse_numeric_label(format_cell(example)) is not None:
        return InputError(
            f"{column} looks continuous: it has {count:,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose a column of classes."
        )
    return InputError(
        f"{column} has {count:,} different values; the limit is {MAX_CLASSES} classes. "
        "Choose another column, or which classes to keep."
    )
