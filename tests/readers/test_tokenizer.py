import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from logit_lab.readers.tokenizer import tokenize

CELLS = st.text('ab1,"\né', max_size=6)


@settings(max_examples=300)
@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=4), min_size=1, max_size=5),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_written_by_the_csv_module_are_read_back(rows, quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows(rows)
    grid, _ = tokenize(text.getvalue().encode(), ",")
    expected = [[cell.strip() for cell in row] for row in rows]
    assert [grid.get_row(index) for index in range(grid.row_count)] == expected


@settings(max_examples=300)
@given(st.lists(st.from_regex(r"-?[0-9]{0,12}\.?[0-9]{0,12}[-.e]?", fullmatch=True), min_size=1))
def test_plain_numbers_equal_pythons_float_exactly(cells):
    def parse(cell):
        try:
            return float(cell)
        except ValueError:
            return np.nan

    grid, _ = tokenize("".join(f"{cell}\n" for cell in cells).encode(), ",")
    np.testing.assert_array_equal(
        grid.cells.convert_plain_numbers(".")[:-1], list(map(parse, cells))
    )
