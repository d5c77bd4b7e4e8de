"""The secret key: made once, on first use, and kept with the data so that every node has the same one."""

import secrets
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from filelock import FileLock

from academy.site import environment

KEY_FILE = "secret_key"
_KEY_LOCK = 0x6D63_7002


def stored_key(replacement: str = "") -> str:
    """The key, after making it if there is none, or replacing it if asked to."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        return _key_in_postgresql(replacement)
    return _key_in_folder(settings.DATA_DIR, replacement)


def _key_in_folder(data_dir: Path, replacement: str) -> str:
    path = data_dir / KEY_FILE
    environment.ensure_writable(data_dir, variable="ACADEMY_DATA_DIR")
    with FileLock(path.with_suffix(".lock")):
        if replacement or not path.is_file() or not path.read_text(encoding="utf-8").strip():
            partial = path.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_text(replacement or secrets.token_urlsafe(64), encoding="utf-8")
            partial.replace(path)
        return path.read_text(encoding="utf-8").strip()


def _key_in_postgresql(replacement: str) -> str:
    import psycopg

    # A connection of its own and a table outside the migrations: the key may be wanted before they have run, or in
    # the middle of a transaction that is later rolled back.
    with psycopg.connect(**connections[DEFAULT_DB_ALIAS].get_connection_params()) as database:
        database.execute("SELECT pg_advisory_xact_lock(%s)", [_KEY_LOCK])
        database.execute("CREATE TABLE IF NOT EXISTS academy_secret_key (value text NOT NULL)")
        if not replacement and (row := database.execute("SELECT value FROM academy_secret_key").fetchone()):
            return str(row[0])
        key = replacement or secrets.token_urlsafe(64)
        database.execute("DELETE FROM academy_secret_key")
        database.execute("INSERT INTO academy_secret_key VALUES (%s)", [key])
        return key
