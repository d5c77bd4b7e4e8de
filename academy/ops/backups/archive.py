"""The archive: a zip file of manifest.json, database.sqlite3, secret_key, data/, lessons/ and extra-lessons/."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path, PurePath, PureWindowsPath

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError

from academy.authoring.scaffold import is_in_package
from academy.content.library import current_library
from academy.ops.backups import folders, rows
from academy.site import database, secret

FORMAT = 1
_MANIFEST = "manifest.json"
_DATABASE = "database.sqlite3"
_EXTRA = "extra-lessons"


class BackupError(Exception):
    """The archive cannot be used. Nothing has been changed."""


def default_path(now: datetime, label: str = "academy") -> Path:
    return folders.backups_dir() / f"{label}-{now:%Y%m%d-%H%M%S-%f}.zip"


def back_up(path: Path, *, now: datetime, complete: bool = True) -> None:
    """Write an archive. If it is to be `complete`, raise OSError rather than leave out what cannot be found."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    manifest = {"format": FORMAT, "release": version("mcp-academy"), "made_at": now.isoformat()}
    manifest["extra_lessons"] = [str(root) for root in settings.EXTRA_LESSONS]
    roots = {"data": settings.DATA_DIR, "lessons": settings.LESSONS_DIR}
    roots |= {f"{_EXTRA}/{number}": root for number, root in enumerate(settings.EXTRA_LESSONS)}
    try:
        # It holds password hashes and the secret key.
        partial.touch(mode=0o600)
        with (
            tempfile.TemporaryDirectory() as scratch,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            rows.export_database(Path(scratch, _DATABASE))
            archive.writestr(_MANIFEST, json.dumps(manifest))
            archive.write(Path(scratch, _DATABASE), _DATABASE)
            archive.writestr(secret.KEY_FILE, secret.stored_key())
            for name, root in roots.items():
                for file in folders.files_under(root, complete=complete):
                    with suppress(FileNotFoundError):  # An author removed it a moment ago.
                        archive.write(file, Path(name, file.relative_to(root)))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def restore(
    path: Path, *, now: datetime, keep_lessons: bool = False, say: Callable[[str], object] = lambda note: None
) -> Path:
    """Replace the site's data with the archive's, and return a backup of what was there before."""
    with tempfile.TemporaryDirectory() as scratch, database.schema_lock():
        unpacked = Path(scratch)
        _unpack(path, unpacked)
        previous = default_path(now, "before-restore")
        # Missing files may be the very reason for the restore.
        back_up(previous, now=now, complete=False)

        rows.import_database(unpacked / _DATABASE)
        secret.stored_key((unpacked / secret.KEY_FILE).read_text(encoding="utf-8"))
        folders.remove_extras(unpacked / "data" / "studio", settings.DATA_DIR / "studio")
        folders.copy_over(unpacked / "data", settings.DATA_DIR)
        for source, target in () if keep_lessons else _lesson_folders(unpacked, now, say):
            if source.is_dir():
                folders.remove_extras(source, target)
                folders.copy_over(source, target)
    cache.clear()
    return previous


def _lesson_folders(unpacked: Path, now: datetime, say: Callable[[str], object]) -> Iterator[tuple[Path, Path]]:
    """Each folder of courses in the archive, and where it goes."""
    # Beside a site's own courses, those of an installed package follow the release and not the backup.
    if not (settings.EXTRA_LESSONS and is_in_package(current_library())):
        yield unpacked / "lessons", settings.LESSONS_DIR
    saved = [PureWindowsPath(each) for each in json.loads((unpacked / _MANIFEST).read_bytes()).get("extra_lessons", [])]
    for number, origin in enumerate(saved):
        target = _counterpart(origin, saved)
        if target is None:
            target = folders.backups_dir() / f"lessons-{now:%Y%m%d-%H%M%S}-{number + 1}"
            say(f"The courses that were in {origin.name} are in {target}. Add that folder to ACADEMY_EXTRA_LESSONS.")
        yield unpacked / _EXTRA / str(number), target


def _counterpart(origin: PurePath, saved: Sequence[PurePath]) -> Path | None:
    """This site's extra folder with the same path, or else the one with the same name, or else the only one."""
    here: Sequence[Path] = settings.EXTRA_LESSONS
    same = [root for root in here if PureWindowsPath(root) == origin]
    if not same and [each.name for each in saved].count(origin.name) == 1:
        same = [root for root in here if root.name == origin.name]
    if not same and len(saved) == 1:
        same = list(here)
    return same[0] if len(same) == 1 else None


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_contents(archive, path)
            archive.extractall(folder)
        rows.upgrade_file(folder / _DATABASE)
    except rows.NewerSchemaError:
        raise BackupError(f"{path} was made by a newer release. Upgrade first.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, DatabaseError, sqlite3.Error) as error:
        raise BackupError(f"{path} is damaged, or is not a backup: {error}.") from None


def _check_contents(archive: zipfile.ZipFile, path: Path) -> None:
    names = archive.namelist()
    manifest = json.loads(archive.read(_MANIFEST)) if _MANIFEST in names else None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise BackupError(f"{path} was not made by `academy backup`.")
    if manifest["format"] > FORMAT:
        raise BackupError(f"{path} was made by a newer release ({manifest.get('release')}). Upgrade first.")
    if missing := {_DATABASE, secret.KEY_FILE}.difference(names):
        raise BackupError(f"{path} is damaged: it has no {min(missing)}.")
    for name in names:
        # Windows' rules are the stricter ones: they know drives and both separators.
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise BackupError(f"{path} holds {name!r}, which points outside the archive.")
