"""From bytes to text."""

import re
from collections.abc import Iterator

import numpy as np

from logit_lab.limits import InputError

ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251",
    "cp1253", "cp1254", "gb18030", "cp932", "cp949",
)  # fmt: skip
ASCII_EXTENSIONS = {*(name for name in ENCODINGS if "16" not in name), "windows-1252"}
BINARY_MESSAGE = "The file holds binary data, not text or a workbook. Save it as CSV or xlsx."
SAMPLE_BYTES = 100_000
WORD_BOUNDARY = re.compile(rb"[\x01-\x20,.0-9;]+")


def convert_to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text without byte order marks, and its encoding, which for ASCII is "plain"."""
    import chardet  # here, as Pyodide's Python has no lazy imports

    is_ascii = content.isascii()
    sample = _sample_words(content, is_ascii)
    name = encoding or chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
    if name is None:
        raise InputError(BINARY_MESSAGE)
    # Numbers are ASCII, so most of a large file is already the same in UTF-8.
    extends_ascii = name.lower() in ASCII_EXTENSIONS
    if extends_ascii and is_ascii and b"\0" not in content:
        return content, "plain"
    try:
        text = b"".join(
            part
            if extends_ascii and part.isascii()
            else part.decode(name).replace("\ufeff", "").encode(errors="replace")
            for part in (_split_at_newlines(content) if extends_ascii else [content])
        )
    except LookupError as error:
        raise InputError(f"There is no text encoding called {name!r}.") from error
    except ValueError as error:
        message = f"The file is not {name} text. Set its encoding, or save it as UTF-8."
        raise InputError(message) from error
    if b"\0" in text:
        raise InputError(BINARY_MESSAGE)
    return text, "plain" if is_ascii and "16" not in name else name


def _split_at_newlines(content: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(content):
        end = content.find(b"\n", start + SAMPLE_BYTES) + 1 or len(content)
        yield content[start:end]
        start = end


def _sample_words(content: bytes, is_ascii: bool) -> bytes:
    """Return distinct words from the first non-ASCII line on. Numbers mislead the detector."""
    if b"\0" in content[:SAMPLE_BYTES]:  # UTF-16 or binary data, which have no ASCII boundaries
        return content[:SAMPLE_BYTES]
    first_index = 0 if is_ascii else int((np.frombuffer(content, np.uint8) > 127).argmax())
    start = content.rfind(b"\n", 0, first_index) + 1
    boundary = WORD_BOUNDARY.search(content, first_index + SAMPLE_BYTES)
    sample = content[
        max(start, first_index - SAMPLE_BYTES) : boundary.start() if boundary else None
    ]
    return b" ".join(dict.fromkeys(WORD_BOUNDARY.split(sample))) + b" "
