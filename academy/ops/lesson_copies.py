"""Keeps a site's own copy of the lessons up to date with the shipped ones, but for the courses that it has edited.

A course is the unit, because the studio renames and moves the folders inside one.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from academy.site import environment

SHIPPED = environment.RESOURCES / "lessons"
# In a copy: the digest of each course, and of each file beside them, as it was shipped.
_RECORD = ".shipped.json"
# Release 1.0.0 left no record in its copies.
_FIRST_RECORD = Path(__file__).with_name("lessons-1.0.0.json")
_IGNORED = shutil.ignore_patterns("__pycache__")


def copy(source: Path, folder: Path) -> None:
    shutil.copytree(source, folder, ignore=_IGNORED, dirs_exist_ok=True)
    if source == SHIPPED:
        _save(digests(SHIPPED), folder)


def update(folder: Path) -> Iterator[str]:
    """Add, replace and remove what the site has not changed, and say what was done or left."""
    with FileLock(folder / ".update.lock"):
        shipped, present = digests(SHIPPED), digests(folder)
        record: dict[str, str] = {}
        if present:
            path = folder / _RECORD if (folder / _RECORD).exists() else _FIRST_RECORD
            record = json.loads(path.read_text(encoding="utf-8"))
        for name in sorted({*shipped, *record}):
            if present.get(name) != shipped.get(name):
                if present.get(name) != record.get(name) or (folder / name).is_symlink():
                    if name in present and shipped.get(name) != record.get(name):
                        yield f"Kept your edited {name}. Compare it with {SHIPPED / name}."
                    continue
                _replace(folder / name)
                yield f"{'Updated' if name in shipped else 'Removed'} {name}."
            record.pop(name, None)
            if name in shipped:
                record[name] = shipped[name]
            _save(record, folder)


def digests(folder: Path) -> dict[str, str]:
    return {entry.name: _digest(entry) for entry in sorted(folder.iterdir()) if not entry.name.startswith(".")}


def _digest(entry: Path) -> str:
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(entry).as_posix(), path) for path in [entry, *entry.rglob("*")]):
        if path.is_file() and "__pycache__" not in name:
            digest.update(name.encode(errors="replace") + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:32]


def _replace(entry: Path) -> None:
    """Copy first and then rename, so that a full disk leaves the old course whole."""
    shipped, staging = SHIPPED / entry.name, entry.with_name(".updating")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    if shipped.is_dir():
        shutil.copytree(shipped, staging / "new", ignore=_IGNORED)
    elif shipped.is_file():
        shutil.copy(shipped, staging / "new")
    if entry.exists():
        entry.rename(staging / "old")
    if shipped.exists():
        (staging / "new").rename(entry)
    shutil.rmtree(staging)


def _save(record: dict[str, str], folder: Path) -> None:
    partial = folder / f"{_RECORD}.partial"
    partial.write_text(json.dumps(record, indent=2), encoding="utf-8")
    partial.replace(folder / _RECORD)
