"""What the commands that run a file from the terminal share."""

from pathlib import Path

from django.core.management.base import CommandError

from academy.content.encodings import encoding_of
from academy.content.files import normalize


def read_source(file: Path) -> str:
    try:
        data = file.read_bytes()
        return normalize(data.decode(encoding_of(data)))
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.", returncode=2) from None
    except UnicodeError:
        raise CommandError(f"{file} is not text, or it is damaged. Save it as UTF-8.", returncode=2) from None


def printable(text: str) -> str:
    """A program's output must not be able to drive the terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else repr(each)[1:-1] for each in text)
