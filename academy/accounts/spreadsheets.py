"""Text from the bytes that a spreadsheet or an editor saved."""

import codecs
import re
import unicodedata

from django.utils.translation import gettext as _

# UTF-32 first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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
        text = data.decode(_encoding_of(data))
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UnreadableFileError(_("This file is not text, or it is damaged. Save it again as CSV UTF-8."))
    return tidy(text)


def tidy(text: str) -> str:
    """The same text with one kind of line end, one form of each accent and nothing invisible."""
    return unicodedata.normalize("NFC", re.sub(r"\r*\n|\r", "\n", text).translate(_INVISIBLE))


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) // 4:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Excel's plain "CSV". The accents of one system come out as stray symbols in the other's encoding.
        return max(("cp1252", "mac-roman"), key=lambda encoding: _accents_in(data.decode(encoding, "replace")))
    return "utf-8"


def _accents_in(text: str) -> int:
    return len(re.findall(r"[áéíóúñüçãõâêôàèäö]|\b[ÁÉÍÓÚÑ]|(?<=[A-Z])[ÁÉÍÓÚÑ]", text))
