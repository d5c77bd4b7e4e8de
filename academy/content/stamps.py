"""Cheap signs that files have changed."""

import os
import re
import time
from pathlib import Path

Stamp = tuple[object, ...]

# A file system's clock ticks, so a file written this recently could be written again under the same time.
_SETTLING_NS = 30_000_000
_LITTER = ("__pycache__", "thumbs.db", "desktop.ini")


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """What is in the folder, with 2 before 10, and without what editors and systems leave lying about."""
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not _is_litter(entry.name)]
    except OSError:
        return []
    return sorted(entries, key=lambda entry: re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.name))


def folders_in(folder: Path) -> list[Path]:
    """A name that begins with an underscore keeps a folder off the site."""
    return [Path(entry) for entry in entries_of(folder) if not entry.name.startswith("_") and os.path.isdir(entry)]  # noqa: PTH112


def stamp_of(*paths: Path | str | os.DirEntry[str]) -> Stamp:
    """Equal to an earlier stamp only if none of these has changed. A folder changes when it gains or loses a name."""
    marks: list[object] = []
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:
            marks.append(None)
            continue
        settled = abs(time.time_ns() - status.st_ctime_ns) > _SETTLING_NS
        marks.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if settled else object())
    return tuple(marks)


def stamp_of_tree(folder: Path | str) -> Stamp:
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not _is_litter(entry.name)]
    except OSError:
        return ()
    return tuple(
        (entry.name, stamp_of_tree(entry.path) if entry.is_dir(follow_symlinks=False) else stamp_of(entry))
        for entry in entries
    )


def _is_litter(name: str) -> bool:
    return name.startswith((".", "#", "~$")) or name.endswith(("~", ".pyc", ".swp")) or name.lower() in _LITTER
