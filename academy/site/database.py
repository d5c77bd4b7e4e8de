"""Brings the database up to date, one process at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from academy.site import environment

_SCHEMA_LOCK = 0x6D63_7001


def location() -> str:
    """Which database this is, without its credentials."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(database["NAME"])
    return f"{database['NAME']} on {database['HOST'] or 'localhost'}:{database['PORT'] or 5432}"


def ensure_data_dir() -> None:
    environment.ensure_writable(settings.DATA_DIR, variable="ACADEMY_DATA_DIR")


@contextmanager
def schema_lock() -> Iterator[None]:
    """Held by whoever migrates or restores. It is released if they die."""
    ensure_data_dir()
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "schema.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SCHEMA_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SCHEMA_LOCK])


def is_migrated(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def is_from_a_newer_release(alias: str) -> bool:
    loader = MigrationExecutor(connections[alias]).loader
    unknown = [key for key in loader.applied_migrations if key not in loader.disk_migrations]
    return any(f"academy.{app}" in settings.INSTALLED_APPS for app, _name in unknown)


def ensure_migrated(progress: Callable[[str], None]) -> None:
    with schema_lock():
        if not is_migrated():
            progress(f"Preparing the database ({location()})")
            call_command("migrate", interactive=False, verbosity=0)
