"""The limits on input, and the errors that users read."""

from core import datasets

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 250 * 2**20
MAX_ROWS = datasets.MAX_ROWS
MAX_COLUMNS = 1_000
MAX_FEATURES = 200  # columns in one model, in the app
MAX_EXPANDED_FEATURES = 500  # once each category has become its 0/1 features
MAX_CELLS = 30_000_000  # rows × columns, empty cells included
MAX_VALUE = 1e100  # of a feature
MAX_TEXT_LENGTH = 1_000  # of a stored name, title, question or answer


class InputError(ValueError):
    """The request cannot be carried out. The message gives the user the cause, and what to try."""


class LimitExceededError(InputError):
    """The request is past a documented limit."""


def check_file_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise LimitExceededError(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
