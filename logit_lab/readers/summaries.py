"""Finds the rows that hold a total or an average of other rows."""

import math
import re
from collections.abc import Callable

import numpy as np

from core.arrays import BoolArray, IndexArray
from logit_lab.readers.body import (
    ColumnType,
)
from logit_lab.readers.cells import Cells, match_initials
from logit_lab.readers.numbers import parse_number

TOTAL_WORDS = (
    "total", "totals", "subtotal", "sub-total", "grand total", "sum", "summe", "gesamt", "totale",
    "totaal", "somme", "suma", "итого", "всего", "合计", "总计", "合計",
)  # fmt: skip
MEAN_WORDS = (
    "average", "avg", "mean", "median", "mittelwert", "durchschnitt", "moyenne", "promedio",
    "среднее", "平均", "overall", "std dev", "stdev", "standard deviation",
)  # fmt: skip
SUMMARY_LABEL = re.compile(rf"({'|'.join(TOTAL_WORDS + MEAN_WORDS)})\W*(\(.*\))?|.+ total", re.I)
STATISTIC_LABEL = re.compile(
    r"(min(imum)?|max(imum)?|sd|std|st\.? ?dev|count|n|var(iance)?)\W*", re.I
)
MAX_FOOTER_ROWS = 12
MAX_SUMMARY_LABELS, MAX_SUMMED_COLUMNS = 20, 5  # checked in a column of categories
TOTAL_INITIALS = [word.encode()[0] for each in TOTAL_WORDS for word in (each, each.upper())]
SUM_TOLERANCE = 0.01  # relative: the terms of a printed total are rounded


def find_summary_rows(
    get_cells: Callable[[int], Cells], types: dict[int, ColumnType]
) -> IndexArray:
    """Return the rows labeled Total or Average, unless that word is a category of its column."""
    numeric = [j for j in types if types[j] is ColumnType.NUMBER]
    text = [j for j in types if j not in numeric]
    found = []
    for j in {min(types), *text[:1], *numeric[-1:]}:
        cells = get_cells(j)
        rows = _find_candidates(cells, is_footer_only=j in numeric and j != min(types))
        labels, codes = _factorize_labels(cells.select(rows))
        is_summary = _match_labels(SUMMARY_LABEL, labels)
        if types[j] is ColumnType.CATEGORY and is_summary.any():
            all_labels, all_codes = _factorize_labels(cells)
            for code in np.flatnonzero(is_summary)[:MAX_SUMMARY_LABELS]:
                matches = np.flatnonzero(all_codes == all_labels.index(labels[code]))
                is_total = "total" in labels[code] or labels[code] in TOTAL_WORDS
                summed = numeric[:MAX_SUMMED_COLUMNS] if is_total else []
                is_summary[code] = len(matches) == 1 or any(
                    _is_subtotal(get_cells(k), matches) for k in summed
                )
        is_skipped = is_summary[codes]
        is_in_footer = rows >= len(cells) - MAX_FOOTER_ROWS
        if (is_skipped & is_in_footer).any():  # Max is a statistic only beside a summary
            is_statistic = _match_labels(STATISTIC_LABEL, labels) & (np.bincount(codes) == 1)
            is_footer = is_skipped | is_statistic[codes]
            is_skipped |= np.logical_and.accumulate(is_footer[::-1])[::-1]
        found.append(rows[is_skipped])
    return np.concatenate(found)


def _find_candidates(cells: Cells, is_footer_only: bool) -> IndexArray:
    """Return the rows whose labels are decoded. Decoding every row would be slow."""
    footer = np.arange(max(0, len(cells) - MAX_FOOTER_ROWS), len(cells))
    if is_footer_only:
        return footer
    if any(label.endswith(" total") for label in _factorize_labels(cells.select(footer))[0]):
        return np.arange(len(cells))  # a Grand Total implies subtotals such as North Total
    is_candidate = match_initials(cells.get_initials(), TOTAL_INITIALS)
    is_candidate[footer] = is_candidate[0] = True
    return np.flatnonzero(is_candidate)


def _factorize_labels(cells: Cells) -> tuple[list[str], IndexArray]:
    """Return the distinct case-folded texts, and each cell's index into them."""
    distinct, codes = cells.factorize()
    indices: dict[str, int] = {}
    merged_codes = [
        indices.setdefault(cell.casefold() if isinstance(cell, str) else "", len(indices))
        for cell in distinct
    ]
    return list(indices), np.array(merged_codes, dtype=np.intp)[codes]


def _match_labels(pattern: re.Pattern[str], labels: list[str]) -> BoolArray:
    return np.array([bool(pattern.fullmatch(label)) for label in labels], dtype=bool)


def _is_subtotal(column: Cells, rows: IndexArray) -> bool:
    """Whether the first of `rows` is the sum of the cells above it, or of those up to the next."""
    first, second = rows[:2]
    cells = column.select(slice(second)).to_list()
    for mark in ".,":
        values = np.array([parse_number(cell, mark) for cell in cells])
        values[~np.isfinite(values)] = 0
        for terms in (values[:first], values[first + 1 :]):
            is_sum = math.isclose(values[first], sum(terms.tolist()), rel_tol=SUM_TOLERANCE)
            if is_sum and np.count_nonzero(terms) > 1:
                return True
    return False
