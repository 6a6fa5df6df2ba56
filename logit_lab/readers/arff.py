"""Weka's ARFF format as a grid."""

import re
from dataclasses import replace

from logit_lab.limits import InputError
from logit_lab.readers.grid import Grid
from logit_lab.readers.tokenizer import tokenize

ARFF_START = re.compile(rb"(?:\s|%[^\n]*\n)*+@relation\b", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.I | re.M)
STRING_OR_COMMENT = re.compile(rb"""(?<![^\s,])(?:(['"])((?:\\.|(?!\1).)*+)\1|%.*)""")


def is_arff(text: bytes) -> bool:
    return bool(ARFF_START.match(text))


def read_arff_grid(text: bytes) -> Grid:
    if not (marker := re.search(rb"^[ \t]*@data\b.*\n", text, re.IGNORECASE | re.MULTILINE)):
        raise InputError("The ARFF file has no @data line.")
    declarations, body = text[: marker.end()], text[marker.end() :]
    if re.search(rb"^[ \t]*\{", body, re.MULTILINE):
        raise InputError("The file is sparse ARFF, which is not supported. Save it as CSV.")
    body = STRING_OR_COMMENT.sub(_convert_to_csv, body)
    # A placeholder for each declaration keeps the file's row numbers.
    placeholders = re.sub(rb"(?m)^.*\S.*$", b"%", declarations)
    grid, _ = tokenize(placeholders + body, "," if b"," in body else " ")
    names = tuple(map("".join, ATTRIBUTE.findall(declarations.decode())))
    return replace(grid, declared_names=names, first_data_index=declarations.count(b"\n"))


def _convert_to_csv(match: re.Match[bytes]) -> bytes:
    """Requote a string as CSV does. Drop a comment, but keep a placeholder for a whole line."""
    if match[1] is None:
        return b"%" if match.string[match.start() - 1] == ord("\n") else b""
    return b'"' + re.sub(rb"""\\([\\'"%])""", rb"\1", match[2]).replace(b'"', b'""') + b'"'
