"""What the commands that run a file from the terminal share."""

import tokenize
from pathlib import Path

from django.core.management.base import CommandError


def read_source(file: Path) -> str:
    try:
        # As Python would read it, honouring a byte-order mark or a coding comment.
        with tokenize.open(file) as opened:
            return opened.read()
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.", returncode=2) from None
    except (SyntaxError, UnicodeError):
        raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.", returncode=2) from None


def printable(text: str) -> str:
    """A program's output must not be able to drive the terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else repr(each)[1:-1] for each in text)
