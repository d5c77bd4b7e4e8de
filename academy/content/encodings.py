"""The encoding of the bytes that an editor, a spreadsheet or a shell saved."""

import codecs
from collections.abc import Iterable

import chardet

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def encoding_of(data: bytes, *, legacy: Iterable[str] = ("cp1252",)) -> str:
    """Python's name for a Unicode encoding or one of `legacy`. Bytes that fit none of them are taken for UTF-8."""
    found = chardet.detect(
        data, include_encodings=[*_UNICODE, *legacy], no_match_encoding=None, max_bytes=len(data) or 1
    )
    return codecs.lookup(found["encoding"] or "utf-8").name
