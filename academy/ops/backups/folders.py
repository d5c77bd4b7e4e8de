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


def backups_dir() -> Path:
    return Path(settings.DATA_DIR, "backups")


def files_under(root: Path, *, complete: bool = False) -> Iterator[Path]:
    """The files of a folder, less those that can be rebuilt or that a backup holds in another form.

    Links are followed. With `complete`, a link to nothing raises OSError instead of being passed over.
    """
    databases = {Path(connection.settings_dict["NAME"]).resolve(), settings.DATA_DIR / "academy.sqlite3"}
    elsewhere = {settings.CACHE_DIR, settings.DATA_DIR, settings.LESSONS_DIR, *settings.EXTRA_LESSONS, backups_dir()}
    elsewhere |= {settings.DATA_DIR / KEY_FILE, settings.DATA_DIR / ADDRESS_FILE}
    elsewhere |= {Path(f"{path}{suffix}") for path in databases for suffix in ("", "-wal", "-shm", "-journal")}
    elsewhere = {_real(path) for path in elsewhere}
    # Among lessons, a name such as mutants.lock is an ordinary file's.
    skipped = ".partial" if root in (settings.LESSONS_DIR, *settings.EXTRA_LESSONS) else (".partial", ".lock")

    def walk(folder: Path, above: set[Path]) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            real = _real(path)
            if real in elsewhere or real in above or path.name in _SKIPPED_FOLDERS:
                continue
            if path.is_dir():
                yield from walk(path, above | {real, *real.parents})
            elif path.is_file():
                if not path.name.endswith(skipped):
                    yield path
            # Editors mark an open file with a hidden link to nothing.
            elif complete and path.is_symlink() and not path.name.startswith("."):
                raise OSError(f"{path} is a link to {real}, which is not there. Mend the link or remove it.")

    if complete or root.is_dir():
        yield from walk(root, {_real(root), *_real(root).parents})


def _real(path: Path) -> Path:
    # Path.resolve raises on a link that leads to itself.
    return Path(os.path.realpath(path))


def copy_over(source: Path, target: Path) -> None:
    """Copy each file that differs, through any links. A reader sees the old file or the new one, never half of one."""
    for path in sorted(source.rglob("*")):
        place = target / path.relative_to(source)
        if place.is_symlink() and not place.exists():
            place.unlink()
        copy = _real(place)
        if path.is_file() and not (copy.is_file() and copy.read_bytes() == path.read_bytes()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, partial := copy.with_name(f".{copy.name}.partial"))
            partial.replace(copy)


def remove_extras(source: Path, target: Path) -> None:
    """Remove the files that `source` lacks, but none in a linked folder that it knows nothing of."""
    for path in list(files_under(target)):
        name = path.relative_to(target)
        folders = name.parents[:-1]
        if (source / name).is_file() or any((target / f).is_symlink() and not (source / f).is_dir() for f in folders):
            continue
        path.unlink(missing_ok=True)  # Two links may lead to one file.
        with suppress(OSError):  # Raised by the first folder that still holds something.
            for folder in folders:
                (target / folder).rmdir()
