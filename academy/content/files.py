"""Text out of files, however an editor saved them."""

import codecs
import re
import stat
import unicodedata
from contextlib import suppress
from pathlib import Path

from academy.content.records import ContentError

MAX_FILE_BYTES = 512 * 1024

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_text(path: Path) -> str:
    """The file's text with plain newlines. Raises ContentError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ContentError(1, "This is not a file. Check its name.")
        refuse_if_large(status.st_size)
        return decode(path.read_bytes())
    except FileNotFoundError as error:
        raise ContentError(1, "There is no such file. Check its name.") from error
    except OSError as error:
        raise ContentError(1, f"The file cannot be read: {error.strerror}. Check its permissions.") from error


def decode(data: bytes) -> str:
    refuse_if_large(len(data))
    text = normalize(_decode(data))
    if control := _CONTROL.search(text):
        raise ContentError(
            text.count("\n", 0, control.start()) + 1,
            f"This is not plain text: it holds the control character U+{ord(control[0]):04X}. Save it as UTF-8 text.",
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
        raise ContentError(1, f"The file is larger than the limit of {MAX_FILE_BYTES // 1024} KB. Split it up.")


def _decode(data: bytes) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:4].count(0) == 2:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # A file that also holds real UTF-8 is damaged, and reading it as Windows-1252 would garble that part.
        if encoding is None and not _holds_utf8(data):
            with suppress(UnicodeDecodeError):
                return data.decode("cp1252")
        raise ContentError(
            data.count(b"\n", 0, error.start) + 1,
            f"The byte 0x{data[error.start]:02X} does not fit the file's encoding. Retype it and save as UTF-8.",
        ) from error


def _holds_utf8(data: bytes) -> bool:
    return re.search(rb"\xc3[\xa0-\xbf]|\xc2[\xa1\xbf]|\xe2\x80[\x90-\xa6]|^\xef\xbb\xbf", data) is not None
