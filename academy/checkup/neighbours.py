"""The modules beside a server's file that it imports, so that a server of several files can be checked."""

import re
from collections.abc import Iterator
from pathlib import Path

from academy.content.folders import read_lesson_folder
from academy.grading.management.terminal import read_source

_MOST_FILES = 100
# Not `ast`, since the file may be written for a newer Python than ours.
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.M)


def modules_beside(file: Path, source: str) -> dict[str, str]:
    """By their paths from the file's folder. A lesson's file also gets the lesson's support files."""
    file = file.resolve()
    found, unread = _lesson_support(file), [source]
    while unread:
        for path in _imported_by(unread.pop(), file.parent):
            name = path.relative_to(file.parent).as_posix()
            if name not in found and path != file and len(found) < _MOST_FILES:
                found[name] = read_source(path)
                unread.append(found[name])
    return found


def _imported_by(source: str, folder: Path) -> Iterator[Path]:
    for package, modules in _IMPORT.findall(source):
        for name in [package] if package else re.findall(r"(?:^|,)[ \t]*(\w+)", modules):
            yield from [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]


def _lesson_support(file: Path) -> dict[str, str]:
    # A wrong answer is one folder down.
    lesson = next((folder for folder in file.parents[:2] if (folder / "scenarios.toml").is_file()), None)
    return dict(read_lesson_folder(lesson, lambda folder: None).support) if lesson else {}
