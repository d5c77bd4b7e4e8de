"""Front matter that means to limit who reads a course, but is not a course's `audience` line.

Ignoring such a line would publish what its author meant to keep private. It is an error, and locks the course.
"""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from academy.content.front_matter import FrontMatter
from academy.content.languages import worded
from academy.content.records import Course, Problem
from academy.content.text import fold, word_set

_CLOSING_KEYS = word_set(
    "private hidden draft locked restricted unlisted members members_only member_only login_required "
    "signed_in logged_in requires_login protected "
    "privado privada oculto oculta borrador restringido miembros solo_miembros"
)
_OPENING_KEYS = word_set("public published publish visible open publico publica publicado publicada abierto")
# Whatever their value, as in `author: Staff` or `tags: private`.
_DESCRIBING_KEYS = word_set(
    "author authors tags keywords topic category description autor autora autores etiquetas tema categoria descripcion"
)
_CLOSING_VALUES = word_set(
    "members member members-only signed-in signedin logged-in private hidden restricted unlisted assigned staff "
    "miembros privado privada oculto oculta restringido"
)
_OPEN_VALUES = word_set("open public all everyone abierto abierta publico publica todos")
_NO = word_set("false no off 0")
_YES = word_set("true yes si on 1")
# `audience` where the parser does not look for a key: indented under another, or after the closing `---`.
_STRAY = re.compile(r"\baudience\s*[:=]\s*[\"']?(members|signed-in|assigned)\b", re.IGNORECASE)
_ASSIGNED = word_set("assigned assign asignado asignada")


def misplaced_limits(front_matter: FrontMatter, known: Collection[str]) -> dict[int, Problem]:
    """An error for each such line, by its number. `known` are the keys that this kind of file takes."""
    problems = {}
    for number, line in _limiting_lines(front_matter, known):
        message = worded(
            "`{line}` seems to limit who may read but is not understood here, so the course is locked to members. "
            "Remove it. Only a course's own front matter sets its audience, as in `audience: members`.",
            line=line[:80],
        )
        problems[number] = Problem(front_matter.path, number, message)
    return problems


def may_limit_audience(path: Path) -> bool:
    """For a course's file with an error in it, which may be too broken to parse or even to decode."""
    start = _start_of(path)
    if start is None or ("audience" in start and "audience: open" not in start):
        return True
    return any(_limits(key, value, of_course=True) for key, value in _settings_in(start))


def may_be_assigned(path: Path) -> bool:
    """For such a file: whether it seems to say `audience: assigned`, so that even the title is to be kept private."""
    values = (value.partition("#")[0].strip(" \r\"'[]") for _key, value in _settings_in(_start_of(path) or ""))
    return any(difflib.get_close_matches(value, _ASSIGNED, cutoff=0.8) for value in values)


def locked(course: Course) -> Course:
    return course if course.audience == "assigned" else replace(course, audience="members", public_text=False)


def _start_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return file.read(8192).replace(b"\0", b"").decode(errors="replace").lower()
    except OSError:
        return None


def _settings_in(text: str) -> list[tuple[str, str]]:
    lines = re.findall(r"^\W*(\w[\w -]*?)\s*[:=](.*)", text, re.MULTILINE)
    return [(key, value) for key, value in lines if key not in ("id", "title", "promise")]


def _limiting_lines(front_matter: FrontMatter, known: Collection[str]) -> Iterator[tuple[int, str]]:
    of_course = "audience" in known
    for key, entry in front_matter.entries.items():
        if key not in known and _limits(key, front_matter.word(key), of_course=of_course):
            yield entry.line, f"{key}: {entry.value}"
        elif stray := _STRAY.search(entry.value):
            yield entry.line, stray[0]
    for number, line in enumerate(front_matter.body.split("\n") if of_course else (), 1):
        if _STRAY.fullmatch(line.strip(" \"'")):
            yield number, line.strip()


def _limits(key: str, value: str, *, of_course: bool) -> bool:
    key, value = re.sub("[ -]", "_", fold(key)), re.sub("[ _]", "-", fold(value).strip(" \r\"'[]-"))
    if key in _DESCRIBING_KEYS:
        return False
    key = key.removeprefix("is_")
    if key in _CLOSING_KEYS:
        return bool(value) and value not in _NO | _OPEN_VALUES
    # The first letter tells a slip such as `privte` from an opposite such as `unlocked`.
    if value in _YES and difflib.get_close_matches(key, [k for k in _CLOSING_KEYS if k[0] == key[:1]], cutoff=0.85):
        return True
    if key in _OPENING_KEYS and value in _NO:
        return True
    # A lesson's `audience: beginners` only describes its readers.
    if of_course and difflib.get_close_matches(key, ["audience"], cutoff=0.75):
        return bool(value) and value not in _OPEN_VALUES
    return bool(difflib.get_close_matches(value, _CLOSING_VALUES, cutoff=0.85))
