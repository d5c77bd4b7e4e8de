"""An outage is named as one, and a bug is not."""

import errno
import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.contrib.sessions.exceptions import SessionInterrupted
from django.db import DatabaseError, OperationalError, connection
from django.test import Client

from academy.site import errors


@pytest.fixture(autouse=True)
def _forget_failed_writes(monkeypatch):
    monkeypatch.setattr(errors, "_disk_failed_until", 0)


def _sqlite_error(script):
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.Error) as raised:
        database.executescript(script)
    return raised.value


def _wrapped(wrapper, cause):
    wrapper.__cause__ = cause
    return wrapper


FULL = "PRAGMA max_page_count = 2; CREATE TABLE t (a); INSERT INTO t VALUES (zeroblob(100000))"


@pytest.mark.parametrize(
    ("error", "outage"),
    [
        (_wrapped(OperationalError(), _sqlite_error(FULL)), errors.Outage.DISK),
        (_wrapped(OperationalError(), psycopg.errors.DiskFull()), errors.Outage.DISK),
        (_wrapped(DatabaseError(), psycopg.errors.ReadOnlySqlTransaction()), errors.Outage.DISK),
        (OSError(errno.EDQUOT, "Disk quota exceeded"), errors.Outage.DISK),
        (_wrapped(OperationalError(), psycopg.errors.AdminShutdown()), errors.Outage.DATABASE),
        (_wrapped(OperationalError(), _sqlite_error("SELECT * FROM mistyped")), None),
        (OSError(errno.ENOENT, "No such file"), None),
        (KeyError(), None),
    ],
)
def test_the_cause_of_an_exception(error, outage):
    assert errors.outage_behind(error) is outage


def test_a_session_that_cannot_be_saved_is_not_blamed_on_the_request(rf):
    response = errors.bad_request(rf.post("/"), _wrapped(SessionInterrupted(), psycopg.errors.DiskFull()))
    assert response.status_code == 503
    assert errors.disk_failed_just_now()


def test_the_page_for_a_database_that_is_down_needs_no_database(learner):
    def refuse(*arguments):
        raise OperationalError("no route to db.internal")

    client = Client(raise_request_exception=False, headers={"Accept": "text/html"})
    client.force_login(learner)
    with connection.execute_wrapper(refuse):
        response = client.get("/es/l/divide/")
    assert response.status_code == 503
    assert "La base de datos del sitio no responde" in response.text
    assert "db.internal" not in response.text
