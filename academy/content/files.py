"""Listing folders, and reading files however an editor saved them."""

import os
import re
import stat
import unicodedata
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from academy.content.encodings import encoding_of
from academy.content.languages import worded
from academy.content.records import ContentError

MAX_FILE_BYTES = 512 * 1024

_LITTER = ("__pycache__", "thumbs.db", "desktop.ini")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_UTF8_ACCENT = re.compile(rb"\xc3[\xa0-\xbf]|\xc2[\xa1\xbf]|\xe2\x80[\x90-\xa6]|^\xef\xbb\xbf")


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """What is in the folder, with 2 before 10, and without what editors and systems leave lying about."""
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not is_litter(entry.name)]
    except OSError:
        return []
    return sorted(entries, key=lambda entry: re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.name))


def folders_in(folder: Path) -> list[Path]:
    """A name that begins with an underscore keeps a folder off the site."""
    return [Path(entry) for entry in entries_of(folder) if not entry.name.startswith("_") and os.path.isdir(entry)]  # noqa: PTH112


def is_litter(name: str) -> bool:
    return name.startswith((".", "#", "~$")) or name.endswith(("~", ".pyc", ".swp")) or name.lower() in _LITTER


def read_text(path: Path) -> str:
    """The file's text with plain newlines. Raises ContentError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ContentError(1, _("This is not a file. Check its name."))
        refuse_if_large(status.st_size)
        return decode(path.read_bytes())
    except FileNotFoundError as error:
        raise ContentError(1, _("There is no such file. Check its name.")) from error
    except OSError as error:
        raise ContentError(
            1, worded("The file cannot be read: {cause}. Check its permissions.", cause=error.strerror)
        ) from error


def decode(data: bytes) -> str:
    refuse_if_large(len(data))
    text = normalize(_decode(data))
    if control := _CONTROL.search(text):
        raise ContentError(
            text.count("\n", 0, control.start()) + 1,
            worded(
                "This is not plain text: it holds the control character U+{code:04X}. Save it as UTF-8 text.",
                code=ord(control[0]),
            ),
        )
    return text


def normalize(text: str) -> str:
    """The same text from a file and from a browser's form."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text


def composed(text: str) -> str:
    """Accents as single characters, which is not how every Mac program writes them."""
    return unicodedata.normalize("NFC", text)


def refuse_if_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ContentError(
            1,
            worded("The file is larger than the limit of {limit} KB. Split it up.", limit=MAX_FILE_BYTES // 1024),
        )


def _decode(data: bytes) -> str:
    # A file that holds real UTF-8 and stray bytes is damaged, and reading it as Windows-1252 would garble it.
    legacy = () if _UTF8_ACCENT.search(data) else ("cp1252",)
    try:
        return data.decode(encoding_of(data, legacy=legacy))
    except UnicodeDecodeError as error:
        raise ContentError(
            data.count(b"\n", 0, error.start) + 1,
            worded(
                "The byte 0x{byte:02X} does not fit the file's encoding. Retype it and save as UTF-8.",
                byte=data[error.start],
            ),
        ) from error
