"""The ledger's SQLite database, in the file that LEDGER_DB names."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL,
    amount INTEGER NOT NULL,
    reference TEXT NOT NULL,
    UNIQUE (reference, account)
);
CREATE INDEX IF NOT EXISTS entries_by_account ON entries (account, id);
"""


def connect() -> sqlite3.Connection:
    """A new connection, which saves each statement at once unless a transaction is open."""
    connection = sqlite3.connect(os.environ.get("LEDGER_DB", "ledger.db"), isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection


def create() -> None:
    """Make the table. An empty ledger gets the rows of seed.sql, if that file is beside this one."""
    seed = Path(__file__).with_name("seed.sql")
    with closing(connect()) as connection:
        connection.executescript(SCHEMA)
        if seed.exists() and not connection.execute("SELECT 1 FROM entries").fetchone():
            connection.executescript(seed.read_text())


def query(sql: str, values: tuple[object, ...] = ()) -> list[sqlite3.Row]:
    """Run one statement on a connection of its own, and return its rows."""
    with closing(connect()) as connection:
        return connection.execute(sql, values).fetchall()


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """A connection whose statements are all saved, or all undone if the block raises."""
    with closing(connect()) as connection, connection:
        # IMMEDIATE takes the write lock now, so nobody can change what this block reads.
        connection.execute("BEGIN IMMEDIATE")
        yield connection
