"""Chooses the header row, and the column that each of its names belongs to."""

import re

from logit_lab.formatting import format_list, quote_text
from logit_lab.readers.body import (
    COMMENT_MARKS,
    YEAR,
    Body,
    Row,
    is_comment,
    is_numeric,
)
from logit_lab.readers.cells import format_cell
from logit_lab.readers.grid import Grid
from logit_lab.readers.numbers import is_number
from logit_lab.readers.options import AmbiguousFileError

# What a row below the names holds: a unit, or the text of a survey question.
ANNOTATION = re.compile(
    r"[(\[].*[)\]]|[^\w]*|°?\w?m|[kmµ]?[gsl]|h|hours?|years?|units?|\w+/\w+|mmhg|bpm|\S+ .*\?", re.I
)


def find_header(rows: dict[int, Row], body: Body) -> int | None:
    """Among the rows of names above the data, prefer the last that names every column."""
    if not body.numeric:
        return next((i for i, row in rows.items() if len(row) == body.width), None)
    candidates: list[int] = []
    data_count = 0
    for index, row in rows.items():
        # Below data, only a row that follows an empty one and has no number can be the header.
        follows_gap = index - 1 not in rows and not any(map(is_numeric, row))
        if body.is_header(row) and (not data_count or (follows_gap and not candidates)):
            candidates.append(index)
        elif body.resembles(row) and body.is_complete(row) and len(row) == body.width:
            data_count += 1
        if data_count > 10:
            break
    if not candidates:
        first_index = min(rows)
        return first_index if _is_column_numbering(rows[first_index], body) else None
    best = max(candidates, key=lambda i: (*_score_header(rows[i], body, i - 1 in candidates), i))
    is_remark = is_comment(rows[best]) and len(_strip_comment_mark(rows[best], body)) != body.width
    return None if is_remark else best


def _score_header(row: Row, body: Body, follows_candidate: bool) -> tuple[bool, ...]:
    """Return the marks of a header, the most decisive first."""
    cells = _strip_comment_mark(row, body)
    names = [format_cell(cell) for cell in cells if cell != ""]
    is_annotation = 3 * sum(bool(ANNOTATION.fullmatch(name)) for name in names) >= 2 * len(names)
    is_remark = is_comment(row) and not names[0].startswith(("# of ", "% "))
    return (
        abs(len(names) - len(body.used)) <= 1 or len(cells) == body.width,
        not (is_annotation and follows_candidate),
        not (is_remark and follows_candidate),
        len(names) >= len(body.used) - 1,
        all(map(YEAR.fullmatch, filter(is_number, names))),
        len(set(names)) == len(names) or not follows_candidate,
        len(set(names)) > 1,
    )


def _is_column_numbering(row: Row, body: Body) -> bool:
    """Whether this is the 0, 1, 2, … that pandas writes above unnamed columns."""
    cells = [format_cell(cell) for cell in row if cell != ""]
    has_decimals = all(re.search("[.,]", "".join(map(format_cell, r))) for r in body.rows[1:])
    if len(cells) < 3 or cells != [str(j) for j in range(len(cells))]:
        return False
    columns = zip(row, *body.rows[1:], strict=False)
    return has_decimals or sum(cell in values for cell, *values in columns if cell != "") <= 1


def _strip_comment_mark(row: Row, body: Body) -> Row:
    """`# x y` and `# x,y` are commented headers, but `# of visits` is a name."""
    if row[0] in COMMENT_MARKS and len(row) > body.width:
        return row[1:]
    return [re.sub(r"^(#|//) +(?!of\b)", "", row[0]), *row[1:]] if isinstance(row[0], str) else row


def align_names(grid: Grid, index: int, body: Body, has_row_names: bool | None) -> list[str]:
    row = _strip_comment_mark(grid.get_row(index), body)
    names = list(map(format_cell, body.align(row)))
    missing_count = body.used[-1] + 1 - len(row) if body.used else 0
    if missing_count <= 0 or sum(map(bool, names)) >= len(body.used):
        return names
    if has_row_names is None:
        # R quotes the header and the row names, and writes no name above the row names.
        firsts = grid.row_offsets[index : min(index + 30, grid.row_count)]
        is_quoted = grid.cells.select(
            firsts[grid.filled_counts[index:][: len(firsts)] > 0]
        ).find_quoted()
        is_distinct = len(set(body.columns[0])) == len(body.rows)
        if not (missing_count == 1 and is_quoted.all() and is_distinct):
            raise AmbiguousFileError(
                f"The header in row {index + 1:,} has {len(row)} names "
                f"({format_list(map(quote_text, filter(None, names)))}), but the rows have "
                f"{len(row) + missing_count} cells. Add the missing name, check the separator, or "
                "say which columns are unnamed.",
                "row_names",
                {"The first is unnamed: it holds row names": True, "The last is unnamed": False},
            )
    return names if has_row_names is False else [""] * missing_count + names[: len(row)]
