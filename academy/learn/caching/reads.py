"""Noting what a request read from the database, and telling later whether it would read the same.

Running a small query costs far less than building it and rendering its result. So a page is revalidated by running
its own SQL again, and no writer, on any node, has to remember to invalidate anything.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.backends.utils import CursorWrapper

# SQLite lets go of the GIL for every row. Threads that read side by side spend longer handing it over than reading.
_one_reader = threading.Lock()


@dataclass(frozen=True, slots=True)
class Read:
    sql: str
    params: Any
    digest: bytes


@dataclass
class Recording:
    reads: list[Read] = field(default_factory=list)
    wrote: bool = False
    _noting: bool = False

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        if many or sql.lstrip()[:6].upper() != "SELECT":
            self.wrote = True
        elif not self._noting:
            self._note(sql, params)
        return execute(sql, params, many, context)

    def _note(self, sql: str, params: Any) -> None:
        # Before the page's own query, so that a write between the two makes the note stale and never the page.
        self._noting = True
        try:
            with connection.cursor() as cursor:
                self.reads.append(Read(sql, params, _digest(cursor, sql, params)))
        finally:
            self._noting = False


@contextmanager
def recorded() -> Iterator[Recording]:
    recording = Recording()
    with connection.execute_wrapper(recording):
        yield recording


def unchanged(reads: Sequence[Read]) -> bool:
    if not reads:
        return True
    with _one_reader if connection.vendor == "sqlite" else nullcontext(), connection.cursor() as cursor:
        return all(_digest(cursor, read.sql, read.params) == read.digest for read in reads)


def _digest(cursor: CursorWrapper, sql: str, params: Any) -> bytes:
    cursor.execute(sql, params)
    return hashlib.sha256(repr(cursor.fetchall()).encode()).digest()
