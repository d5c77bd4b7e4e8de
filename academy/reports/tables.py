"""A table is described once, and both the screen and the CSV file are made from that description."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.utils.safestring import SafeString

from academy.reports.shares import Share

# How many rows an export holds at a time.
CHUNK = 100

Row = TypeVar("Row")
Value = str | int | bool | date | datetime | Share | None


@dataclass(frozen=True)
class Column(Generic[Row]):
    label: str
    value: Callable[[Row], Value]
    # A richer way to show the same value, such as a link.
    html: Callable[[Row], SafeString] | None = None
    definition: str = ""
    # What `?sort=` takes to order the table by this column.
    sort: str = ""
    is_number: bool = False
    is_share: bool = False
    # False for what the screen shows inside a neighbour's cell, and a spreadsheet needs in a column of its own.
    on_screen: bool = True
    # A shorter heading for the screen.
    heading: SafeString | None = None


@dataclass(frozen=True)
class Table(Generic[Row]):
    # What `?export=` takes, and part of the file's name.
    name: str
    title: str
    columns: Sequence[Column[Row]]
    source: Sequence[Any] | QuerySet[Any, Any]
    per_page: int | None = None
    # Makes rows of a stretch of the source, when that takes more than reading it.
    load: Callable[[Any], Iterable[Row]] | None = None
    # The same rows in the same order, where one page of them is found in another way than all.
    stream: Callable[[], Iterable[Row]] | None = None

    def all_rows(self) -> Iterable[Row]:
        """Read as they are needed, so that an export never holds them all."""
        if self.stream:
            return self.stream()
        if self.load:
            return self.load(self.source)
        return self.source.iterator(chunk_size=CHUNK) if isinstance(self.source, QuerySet) else self.source

    def page(self, number: str | None) -> tuple["Page[Any] | None", list[Row]]:
        if self.per_page is None:
            return None, list(self.all_rows())
        page = Paginator(self.source, self.per_page).get_page(number)
        return page, list(self.load(page.object_list) if self.load else page)


def number(label: str, value: Callable[[Row], int | None], definition: str = "", **more: Any) -> Column[Row]:
    return Column(label, value, definition=definition, is_number=True, **more)


def share(label: str, value: Callable[[Row], Share], definition: str = "", **more: Any) -> Column[Row]:
    return Column(label, value, definition=definition, is_share=True, **more)
