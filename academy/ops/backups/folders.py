"""Which files a backup holds, and how they are put back."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from academy.site.origin import ADDRESS_FILE
from academy.site.secret import KEY_FILE

_SKIPPED_FOLDERS = {"__pycache__", ".git"}
_SKIPPED_SUFFIXES = (".lock", ".partial")


def backups_dir() -> Path:
    return Path(settings.DATA_DIR, "backups")


def files_under(root: Path) -> Iterator[Path]:
    """The files of a folder, less those that can be rebuilt or that a backup holds in another form."""
    databases = {Path(connection.settings_dict["NAME"]).resolve(), settings.DATA_DIR / "academy.sqlite3"}
    elsewhere = {settings.CACHE_DIR, settings.DATA_DIR, settings.LESSONS_DIR, backups_dir()}
    elsewhere |= {settings.DATA_DIR / KEY_FILE, settings.DATA_DIR / ADDRESS_FILE}
    elsewhere |= {Path(f"{path}{suffix}") for path in databases for suffix in ("", "-wal", "-shm", "-journal")}
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(n for n in folders if n not in _SKIPPED_FOLDERS and Path(parent, n) not in elsewhere)
        for path in sorted(Path(parent, name) for name in names if not name.endswith(_SKIPPED_SUFFIXES)):
            if path not in elsewhere and path.is_file():
                yield path


def copy_over(source: Path, target: Path) -> None:
    """Copy each file that differs. A reader sees the old file or the new one, never half of one."""
    for path in (path for path in source.rglob("*") if path.is_file()):
        copy = target / path.relative_to(source)
        if not copy.is_file() or copy.read_bytes() != path.read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, partial := copy.with_name(f".{copy.name}.partial"))
            partial.replace(copy)


def remove_extras(source: Path, target: Path) -> None:
    for path in list(files_under(target)):
        if not (source / path.relative_to(target)).is_file():
            path.unlink()
            with suppress(OSError):  # Raised by the first folder that still holds something.
                for parent in path.relative_to(target).parents[:-1]:
                    (target / parent).rmdir()
