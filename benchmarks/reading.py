"""From a file's bytes to a data set, beside `pandas.read_csv` on the clean file."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import Row, compare_cost, measure_seconds
from logit_lab.readers.selection import ColumnChoice, select_dataset
from logit_lab.readers.table import read_table

PEAK = """
import re, sys
from benchmarks.reading import read_dataset
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read_dataset(b"a,b,y\\n1,2,0\\n3,4,1")
before = peak()
read_dataset(open(sys.argv[1], "rb").read())
print(peak() - before)
"""


def read_dataset(content: bytes) -> None:
    select_dataset(read_table(content, ""), ColumnChoice(("a", "b"), "y"))


def make_clean_csv(m: int, seed: int) -> bytes:
    X = np.random.default_rng(seed).normal(50, 20, (m, 2)).round(6)
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": (X[:, 0] > X[:, 1]).astype(int)})
    return table.to_csv(index=False).encode()


def make_mixed_csv(m: int, seed: int) -> bytes:
    """35 columns of numbers, 10 of words and 5 of booleans, and a label."""
    rng = np.random.default_rng(seed)
    columns: dict[str, Any] = {f"x{j}": rng.normal(j, 1 + j, m).round(2) for j in range(35)}
    columns |= {
        f"c{j}": rng.choice(["north", "south", "east", "west"][: 2 + j % 3], m) for j in range(10)
    }
    columns |= {f"b{j}": rng.random(m) < 0.3 for j in range(5)}
    z = columns["x0"] + (columns["c0"] == "north") - columns["b0"] + rng.logistic(size=m)
    return (
        pd.DataFrame(columns | {"label": np.where(z > 0, "yes", "no")}).to_csv(index=False).encode()
    )


def make_messy_csv(content: bytes) -> bytes:
    """A title, semicolons, decimal commas, Windows line ends and encoding, gaps and empty rows."""
    lines = content.decode().translate(str.maketrans(",.", ";,")).splitlines()
    for i in range(500, len(lines), 997):
        lines[i] = ("NA;1,5;0", "", "2,5; ? ;1")[i % 3]
    return "\r\n".join(["Größen, März", "", *lines]).encode("cp1252")


def read_memory_megabytes(content: bytes) -> float:
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory) / "table").write_bytes(content)
        return int(subprocess.check_output([sys.executable, "-c", PEAK, path])) / 1024


def measure_rows(seed: int) -> Iterator[Row]:
    large, small = make_clean_csv(1_000_000, seed), make_clean_csv(100_000, seed)
    peer = measure_seconds(lambda: pd.read_csv(io.BytesIO(large)), 1.5)
    measured = measure_seconds(partial(read_dataset, large), 1.5)
    yield compare_cost("Reading a clean CSV of 1,000,000 rows (pandas)", measured, peer, 3)
    yield compare_cost(
        "Reading a messy one (pandas, clean)",
        measure_seconds(partial(read_dataset, make_messy_csv(large)), 1.5),
        peer,
        4,
    )
    yield compare_cost(
        "Reading ten times the rows: time",
        measured,
        measure_seconds(partial(read_dataset, small)),
        12,
    )
    yield compare_cost(
        "Reading ten times the rows: memory",
        read_memory_megabytes(large),
        read_memory_megabytes(small),
        12,
        "{:.0f} MB".format,
    )
