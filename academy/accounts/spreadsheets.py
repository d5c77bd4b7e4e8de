"""Text from the bytes that a spreadsheet or an editor saved."""

import re
import unicodedata

from django.utils.translation import gettext as _

from academy.content.encodings import encoding_of

# What Excel saves a plain "CSV" in, on Windows and on a Mac.
_EXCEL_ENCODINGS = ("cp1252", "mac-roman")
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))


class UnreadableFileError(Exception):
    """Its message tells the person what to do."""


def decode(data: bytes) -> str:
    if data.startswith(_OFFICE_FILES):
        raise UnreadableFileError(
            _("This is a workbook or a document. Save it as CSV, or copy its rows and paste them here.")
        )
    try:
        text = data.decode(encoding_of(data, legacy=_EXCEL_ENCODINGS))
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UnreadableFileError(_("This file is not text, or it is damaged. Save it again as CSV UTF-8."))
    return tidy(text)


def tidy(text: str) -> str:
    """The same text with one kind of line end, one form of each accent and nothing invisible."""
    return unicodedata.normalize("NFC", re.sub(r"\r*\n|\r", "\n", text).translate(_INVISIBLE))
