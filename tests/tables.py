"""Builds files in memory, and reads them as an upload is read."""

import io
import zipfile

import openpyxl

from logit_lab.readers.guess import guess_columns, profile_columns
from logit_lab.readers.selection import ColumnChoice, select_dataset
from logit_lab.readers.table import read_table


def read_selection(content, features=None, label=None, options=None, **choice):
    """Without `features`, the columns are guessed."""
    table = read_table(content if isinstance(content, bytes) else content.encode(), "t", options)
    if features:
        return select_dataset(table, ColumnChoice(features, label, **choice))
    return select_dataset(table, guess_columns(table, profile_columns(table)))


def make_zip(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def make_workbook(rows, edit=None):
    """`edit` may change the openpyxl sheet before it is saved."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if edit:
        edit(book.active)
    book.save(file)
    return file.getvalue()
