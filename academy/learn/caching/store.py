"""Rendered pages, kept in this process up to a fixed size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from django.urls import ResolverMatch

from academy.learn.caching.reads import Read
from academy.learn.caching.stencil import Stencil


@dataclass(frozen=True, slots=True)
class StoredPage:
    stencil: Stencil
    headers: Mapping[str, str]
    route: ResolverMatch | None
    # What it was made from: the lessons and the time, and the database.
    edition: Hashable
    reads: tuple[Read, ...]


class PageStore:
    """Drops the page that has gone longest unused when it is full."""

    def __init__(self, max_bytes: int) -> None:
        self._room = max_bytes
        self._pages: OrderedDict[Hashable, StoredPage] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> StoredPage | None:
        with self._lock:
            if page := self._pages.get(key):
                self._pages.move_to_end(key)
            return page

    def put(self, key: Hashable, page: StoredPage) -> None:
        with self._lock:
            if replaced := self._pages.pop(key, None):
                self._room += replaced.stencil.size
            self._pages[key] = page
            self._room -= page.stencil.size
            while self._room < 0:
                self._room += self._pages.popitem(last=False)[1].stencil.size

    def clear(self) -> None:
        with self._lock:
            self._room += sum(page.stencil.size for page in self._pages.values())
            self._pages.clear()
