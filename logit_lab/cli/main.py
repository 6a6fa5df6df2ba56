"""Parses the command line, and reports bad input as one line and exit code 2."""

__lazy_modules__ = ["logit_lab.cli.export", "logit_lab.cli.fit", "logit_lab.hosts.streamlit.server"]

import argparse
import sys
from pathlib import Path
from typing import NoReturn

from core.derived_terms import DERIVED_TERMS
from logit_lab.cli.export import run_export
from logit_lab.cli.fit import run_fit
from logit_lab.hosts.streamlit.server import run_server
from logit_lab.readers.options import DECIMAL_MARKS, QUOTE_STYLES, SEPARATORS, AmbiguousFileError

OPTION_VALUES = {".": "point", ",": "comma", True: "yes", False: "no"}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"logit-lab: {' '.join(message.split())}\n")


def build_parser() -> Parser:
    parser = Parser(
        prog="logit-lab",
        description="With no subcommand, start the app; any flags go to `streamlit run`.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    fit = commands.add_parser("fit", help="fit a model to a table and print it")
    fit.add_argument("file", type=Path)
    fit.add_argument(
        "--feature",
        action="append",
        required=True,
        metavar="NAME",
        help="a column; repeat for more",
    )
    fit.add_argument("--label", required=True, metavar="NAME", help="the column of classes")
    fit.add_argument(
        "--positive",
        action="append",
        default=[],
        metavar="LABEL",
        help="these labels against the rest",
    )
    fit.add_argument(
        "--categorical",
        action="append",
        default=[],
        metavar="NAME",
        help="read numbers as categories",
    )
    fit.add_argument(
        "--reference",
        action="append",
        default=[],
        nargs=2,
        metavar=("NAME", "LEVEL"),
        help="a category's reference level",
    )
    fit.add_argument(
        "--missing-value", action="append", default=[], metavar="VALUE", help="a code, such as 999"
    )
    fit.add_argument("--weight-column", metavar="NAME", help="each row's weight or count")
    fit.add_argument("--class-weight", choices=["balanced"], help="equalize the classes' totals")
    fit.add_argument(
        "--keep", action="extend", nargs="+", default=[], metavar="LABEL", help="drop other labels"
    )
    fit.add_argument("--exact-labels", action="store_true", help="make every spelling a class")
    fit.add_argument("--lam", type=float, default=0.0, help="the penalty λ (default: 0)")
    fit.add_argument(
        "--l1-ratio",
        type=float,
        default=0.0,
        metavar="R",
        help="from 0 for L2 (the default) to 1 for L1",
    )
    fit.add_argument(
        "--term",
        action="append",
        default=[],
        choices=DERIVED_TERMS,
        help="add a term of the first two numeric features",
    )
    fit.add_argument("--degree", type=int, default=1, help="of the polynomial (default: 1)")
    fit.add_argument("--standardize", action="store_true", help="penalize standardized weights")
    fit.add_argument("--json", action="store_true", help="print the result as JSON")
    fit.add_argument("--list-skipped", action="store_true", help="print every skipped row's number")
    reading = fit.add_argument_group("reading the file (each is detected if not given)")
    reading.add_argument("--separator", help=f"{', '.join(SEPARATORS)}, or the character itself")
    reading.add_argument(
        "--decimal", choices=[*DECIMAL_MARKS, *DECIMAL_MARKS.values()], help="the decimal mark"
    )
    reading.add_argument("--header", type=int, metavar="ROW", help="from 1; 0 if there is none")
    reading.add_argument("--encoding", help="such as utf-8 or cp1251")
    reading.add_argument("--sheet", metavar="NAME", help="of a workbook")
    reading.add_argument(
        "--quotes", choices=QUOTE_STYLES, help='"" or \\" in a cell, or no quoting'
    )
    reading.add_argument(
        "--row-names", choices=["yes", "no"], help="whether a short header omits the first column"
    )
    export = commands.add_parser("export", help="write a link or a scene as a file or a site")
    export.add_argument(
        "source",
        nargs="?",
        metavar="LINK_OR_SCENE",
        help="a link, a scene file or a built-in scene's name",
    )
    target = export.add_mutually_exclusive_group()
    target.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=".html, .csv, .py, .ipynb or .json"
    )
    target.add_argument(
        "--site", type=Path, metavar="DIRECTORY", help="the whole app as a static site"
    )
    target.add_argument(
        "--assignment", type=Path, metavar="DIRECTORY", help="a homework notebook and its solution"
    )
    export.add_argument("--force", action="store_true", help="replace existing files")
    return parser


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        return run_server(argv)
    parser = build_parser()
    arguments = parser.parse_args(argv)
    try:
        (run_fit if arguments.command == "fit" else run_export)(arguments)
    except AmbiguousFileError as error:
        flags = (
            f"--{error.option.replace('_', '-')} {OPTION_VALUES.get(value, value)} ({description})"
            for description, value in error.choices.items()
        )
        parser.error(f"{error} Use {' or '.join(flags)}.")
    except ValueError as error:
        parser.error(str(error))
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")
