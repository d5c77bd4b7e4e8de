"""Which files of a lesson's folder the studio reads, and which of those it may write."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Literal

from django.utils.translation import gettext as _

from academy.content.folders import EXERCISE_FOLDERS
from academy.content.images import IMAGE_TYPES
from academy.content.languages import known_languages
from academy.studio.errors import StudioError

FileKind = Literal["page", "exercise", "image"]

HOST_CODE = "scenarios.py"
EXERCISE_FILES = ("starter.py", "solution.py", "scenarios.toml")
MAX_FILES = 100

# Nothing that some file system would read as another name, or that the library would skip as litter.
_PART = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w.-]{0,62}\w)?", re.ASCII | re.IGNORECASE)
_LITTER = re.compile(r"__pycache__|thumbs\.db|desktop\.ini|.*\.(pyc|swp)", re.IGNORECASE)
_MAX_DEPTH = 5


def kind_of(name: str) -> FileKind | None:
    """None for a file that is no part of the lesson, which the studio leaves alone."""
    folder, slash, _rest = name.partition("/")
    if name.lower() in (f"{language}.md" for language in known_languages()):
        return "page"
    if name in (*EXERCISE_FILES, HOST_CODE) or (slash and folder in EXERCISE_FOLDERS):
        return "exercise"
    return "image" if PurePosixPath(name).suffix.lower() in IMAGE_TYPES else None


def language_of(name: str) -> str | None:
    return name[:-3].lower() if kind_of(name) == "page" else None


def is_writable(name: str) -> bool:
    parts = name.split("/")
    return (
        kind_of(name) is not None
        and len(parts) <= _MAX_DEPTH
        and all(_PART.fullmatch(part) and not _LITTER.fullmatch(part) and part.lower() != HOST_CODE for part in parts)
        and (parts[0] not in ("wrong", "servers") or name.endswith(".py"))
    )


def require_writable(name: str) -> None:
    if HOST_CODE in name.lower().split("/"):
        raise StudioError(_("scenarios.py runs on the server itself, so it can be changed only in the repository."))
    if not is_writable(name):
        raise StudioError(
            _(
                "“%(name)s” cannot be a file of a lesson. Use a name such as wrong/no_check.py, support/shop.py or "
                "servers/good.py, made of letters, digits, hyphens and underscores."
            )
            % {"name": name[:80]}
        )


def require_room(name: str, existing: Collection[str]) -> None:
    """Case is ignored, as it is by the file systems of Windows and macOS."""
    wanted = f"{name.lower()}/"
    for other in existing:
        if wanted.startswith(f"{other.lower()}/") or f"{other.lower()}/".startswith(wanted):
            raise StudioError(_("There is already a file called %(name)s. Choose another name.") % {"name": other})
    if len(existing) >= MAX_FILES:
        raise StudioError(_("A lesson can have %(count)d files at most. Remove one first.") % {"count": MAX_FILES})
