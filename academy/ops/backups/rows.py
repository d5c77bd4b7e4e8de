"""Moves the database to and from one SQLite file, whichever engine the site runs on.

A file with its own schema can be migrated by a later release, and restored on the other engine.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import load_backend

from academy.site import database

_FILE_ALIAS = "backup_file"
_BATCH = 1000


class NewerSchemaError(Exception):
    """The file has migrations that this release does not know."""


def export_database(path: Path) -> None:
    """Write the database as it is at one instant. Writers are not held up."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        return
    with _attached(path):
        _migrate_file()
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            _replace_rows(source=DEFAULT_DB_ALIAS, target=_FILE_ALIAS)


def upgrade_file(path: Path) -> None:
    """Bring an exported file to this release's schema. Raises a DatabaseError if it is damaged."""
    with _attached(path) as file, file.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM django_migrations")
        cursor.execute("PRAGMA quick_check")
        if (finding := cursor.fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(finding)
        if database.is_from_a_newer_release(_FILE_ALIAS):
            raise NewerSchemaError
        _migrate_file()


def import_database(path: Path) -> None:
    """Replace every row with those of an upgraded file, in one transaction."""
    with _attached(path):
        _replace_rows(source=_FILE_ALIAS, target=DEFAULT_DB_ALIAS)
    apps.get_model("contenttypes.ContentType").objects.clear_cache()


@contextmanager
def _attached(path: Path) -> Iterator[BaseDatabaseWrapper]:
    wanted = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    options = connections.configure_settings({DEFAULT_DB_ALIAS: wanted})[DEFAULT_DB_ALIAS]
    file = connections[_FILE_ALIAS] = load_backend(options["ENGINE"]).DatabaseWrapper(options, _FILE_ALIAS)
    try:
        yield file
    finally:
        file.close()
        del connections[_FILE_ALIAS]


def _migrate_file() -> None:
    if not database.is_migrated(_FILE_ALIAS):
        call_command("migrate", database=_FILE_ALIAS, interactive=False, verbosity=0)


def _replace_rows(*, source: str, target: str) -> None:
    every_model = apps.get_models(include_auto_created=True)
    stored = [model for model in every_model if model._meta.managed and not model._meta.proxy]
    writer = connections[target]
    # Foreign keys are checked at commit, so the tables can be filled in any order.
    with transaction.atomic(using=target), writer.cursor() as cursor:
        for statement in writer.ops.sql_flush(no_style(), [model._meta.db_table for model in stored]):
            cursor.execute(statement)
        for model in stored:
            _copy_table(model, source, writer)
        for statement in writer.ops.sequence_reset_sql(no_style(), stored):
            cursor.execute(statement)


def _copy_table(model: type[models.Model], source: str, writer: BaseDatabaseWrapper) -> None:
    # Plain SQL, because saving an instance would send signals and renew its automatic timestamps.
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    quote = writer.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = model._base_manager.using(source).order_by().values_list(*(f.attname for f in fields)).iterator(_BATCH)
    with writer.cursor() as cursor:
        while batch := list(islice(rows, _BATCH)):
            values = [[_prepared(*pair, writer) for pair in zip(fields, row, strict=True)] for row in batch]
            cursor.executemany(insert, values)


def _prepared(field: "models.Field[Any, Any]", value: object, writer: BaseDatabaseWrapper) -> Any:
    # In a column that cannot be NULL, None is JSON's null.
    return field.get_db_prep_save(value, writer) if field.null else field.get_db_prep_value(value, writer)
