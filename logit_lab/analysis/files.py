"""An uploaded file with its reading options, read as far as it can be."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from logit_lab.analysis.cache import cached
from logit_lab.analysis.resources import get_limits
from logit_lab.limits import MAX_FEATURES, InputError, LimitExceededError
from logit_lab.readers.guess import ColumnProfile, guess_columns, profile_columns
from logit_lab.readers.options import ReadOptions, SheetError
from logit_lab.readers.selection import ColumnChoice, Selection, read_table_labels, select_dataset
from logit_lab.readers.table import Table, read_table

BYTES_PER_FILE_BYTE = 12  # the reader's peak memory


@dataclass(frozen=True, eq=False)
class FileContent:
    key: str  # under which the browser stores it
    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class SourceFile:
    file: FileContent
    options: ReadOptions = field(default_factory=ReadOptions)
    choice: ColumnChoice | None = None  # None until the columns have been guessed


@dataclass(frozen=True, eq=False)
class FileReading:
    """Each stage that succeeded, and the error of the first that failed."""

    choice: ColumnChoice | None = None
    sheets: tuple[str, ...] = ()
    table: Table | None = None
    profiles: Sequence[ColumnProfile] = ()
    labels: tuple[str, ...] = ()
    selection: Selection | None = None
    error: InputError | None = None


@cached
def _read_and_profile(file: FileContent, options: ReadOptions) -> tuple[Table, list[ColumnProfile]]:
    get_limits().reserve_memory(BYTES_PER_FILE_BYTE * len(file.content))
    table = read_table(file.content, file.name, options)
    return table, profile_columns(table)


@cached
def read_source_file(source: SourceFile) -> FileReading:
    """A choice that names a column which the table lacks is guessed again."""
    reading = FileReading()
    try:
        table, profiles = _read_and_profile(source.file, source.options)
        reading = FileReading(None, table.grid.sheets, table, profiles)
        choice = source.choice
        if not choice or {*choice.features, choice.label, choice.weight or choice.label}.difference(
            table.column_indices
        ):
            choice = guess_columns(table, profiles)
        if choice.features == (choice.weight,):  # the only feature has become the weight
            usable = (each.name for each in profiles if not (each.obstacle or each.is_identifier))
            choice = replace(
                choice,
                features=tuple(n for n in usable if n not in (choice.label, choice.weight))[:2],
            )
        reading = replace(reading, choice=choice)
        if len(choice.features) > MAX_FEATURES:
            raise LimitExceededError(f"The app takes up to {MAX_FEATURES} features.")
        labels = read_table_labels(table, choice.label, choice.exact_labels).names
        reading = replace(reading, labels=tuple(filter(None, labels)))
        return replace(reading, selection=select_dataset(table, choice))
    except InputError as error:
        sheets = error.sheets if isinstance(error, SheetError) else reading.sheets
        return replace(reading, sheets=sheets, error=error.with_traceback(None))
