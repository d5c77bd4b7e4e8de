"""The text of an uploaded roster, from a text file or an Excel workbook."""

import csv
import io
import re
import zipfile
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from django.utils.translation import gettext as _

from academy.content.encodings import encoding_of

MAX_UNPACKED_BYTES = 10_000_000
MAX_SHEETS, MAX_ROWS, MAX_COLUMNS = 20, 5000, 60

# What Excel saves a plain "CSV" in, on Windows and on a Mac.
_EXCEL_ENCODINGS = ("cp1252", "mac-roman")
_ZIP = b"PK\x03\x04"
_OTHER_DOCUMENTS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")


class UnreadableFileError(Exception):
    """Its message tells the person what to do."""


class Upload(NamedTuple):
    text: str
    # The sheet that was read, if the workbook has addresses on others too.
    chosen_sheet: str = ""


def read_upload(data: bytes) -> Upload:
    """Read a file by what it holds, since Blackboard names its text files .xls. Raises UnreadableFileError."""
    if data.startswith(_ZIP):
        return _read_workbook(data)
    if data.startswith(_OTHER_DOCUMENTS):
        raise _unknown_format()
    try:
        text = data.decode(encoding_of(data, legacy=_EXCEL_ENCODINGS))
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UnreadableFileError(_("This file is not text, or it is damaged. Save it again as CSV UTF-8."))
    return Upload(text)


def _read_workbook(data: bytes) -> Upload:
    """The first sheet with addresses, as CSV. The sheet that was open when the file was saved comes first."""
    try:
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
        sheets = _sheets_in(data) if unpacked <= MAX_UNPACKED_BYTES else None
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and raises a dozen others.
        raise _unknown_format() from error
    if sheets is None:
        raise UnreadableFileError(_("This workbook is too large. Copy the names and addresses into a new one."))
    candidates = [title for title, text in sheets.items() if "@" in text]
    if not candidates:
        return Upload(next(iter(sheets.values()), ""))
    return Upload(sheets[candidates[0]], candidates[0] if len(candidates) > 1 else "")


def _sheets_in(data: bytes) -> dict[str, str]:
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    visible.sort(key=lambda sheet: sheet is not workbook.active)
    return {sheet.title: _as_csv(sheet) for sheet in visible[:MAX_SHEETS]}


def _as_csv(sheet: Any) -> str:
    """One line for each row, so that a message's line number is the row's."""
    # Some programs write a wrong size for the sheet, which openpyxl would believe.
    sheet.reset_dimensions()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in islice(sheet.iter_rows(max_col=MAX_COLUMNS), MAX_ROWS):
        width = max((index for index, cell in enumerate(row, 1) if cell.value is not None), default=0)
        writer.writerow(map(_cell_text, row[:width]))
    return text.getvalue().rstrip("\n")


def _cell_text(cell: Any) -> str:
    value = int(cell.value) if isinstance(cell.value, float) and cell.value.is_integer() else cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    # A student's number such as 00123 is stored as 123, with its zeros in the cell's format.
    if isinstance(value, int) and re.fullmatch("0{2,20}", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else " ".join(str(value).split())


def _unknown_format() -> UnreadableFileError:
    return UnreadableFileError(
        _("This kind of file cannot be read. Save it as CSV or as .xlsx with no password, or paste its rows here.")
    )
