"""What a user may state about a file, where the reader cannot decide or decides wrongly."""

from dataclasses import dataclass

from logit_lab.limits import InputError

SPACES, GAPS = " ", "  "  # any run of blanks; a run of two or more, so that names may hold one
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "gaps": GAPS,
    "space": SPACES,
}
DECIMAL_MARKS = {"point": ".", "comma": ","}
QUOTE_STYLES = ("double", "backslash", "none")


@dataclass(frozen=True)
class ReadOptions:
    """None lets the reader decide."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None  # its row number, from 1; 0 for a file without one
    encoding: str | None = None
    sheet: str | None = None
    quotes: str | None = None  # how a quotation mark is written inside a quoted cell
    row_names: bool | None = None  # whether a header that is too short omits the first column


class AmbiguousFileError(InputError):
    """The file has several readings. `choices` maps a description to a value of `option`."""

    def __init__(self, message: str, option: str, choices: dict[str, str | int | bool]) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices


class SheetError(InputError):
    """A sheet cannot be read. `sheets` are the names that can be chosen instead."""

    def __init__(self, message: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheets = sheets
