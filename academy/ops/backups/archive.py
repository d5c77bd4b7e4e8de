"""The archive: a zip file of manifest.json, database.sqlite3, secret_key, data/ and lessons/."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path, PureWindowsPath

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError

from academy.ops.backups import folders, rows
from academy.site import database, secret

FORMAT = 1
_MANIFEST = "manifest.json"
_DATABASE = "database.sqlite3"


class BackupError(Exception):
    """The archive cannot be used. Nothing has been changed."""


def default_path(now: datetime, label: str = "academy") -> Path:
    return folders.backups_dir() / f"{label}-{now:%Y%m%d-%H%M%S-%f}.zip"


def back_up(path: Path, *, now: datetime, complete: bool = True) -> None:
    """Write an archive. If it is to be `complete`, raise OSError rather than leave out what cannot be found."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    manifest = {"format": FORMAT, "release": version("mcp-academy"), "made_at": now.isoformat()}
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
            for name, root in (("data", settings.DATA_DIR), ("lessons", settings.LESSONS_DIR)):
                for file in folders.files_under(root, complete=complete):
                    with suppress(FileNotFoundError):  # An author removed it a moment ago.
                        archive.write(file, Path(name, file.relative_to(root)))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def restore(path: Path, *, now: datetime, keep_lessons: bool = False) -> Path:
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
        if not keep_lessons and (unpacked / "lessons").is_dir():
            folders.remove_extras(unpacked / "lessons", settings.LESSONS_DIR)
            folders.copy_over(unpacked / "lessons", settings.LESSONS_DIR)
    cache.clear()
    return previous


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
