"""Shares, and the one kind of count that the ORM cannot express."""

import math
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

SMALL_SAMPLE = 10
_Z_95 = 1.96


@dataclass(frozen=True)
class Share:
    part: int = 0
    whole: int = 0

    @property
    def percent(self) -> int | None:
        """To the nearest whole number, with a half rounded up."""
        return (200 * self.part + self.whole) // (2 * self.whole) if self.whole else None

    @property
    def is_small(self) -> bool:
        return 0 < self.whole < SMALL_SAMPLE

    @property
    def at_least(self) -> float:
        """The lower end of Wilson's 95% interval, by which 2 of 2 is weaker evidence than 40 of 60."""
        if not self.part:
            return 0
        spread = _Z_95 * math.sqrt(self.part * (self.whole - self.part) / self.whole + _Z_95**2 / 4)
        return (self.part + _Z_95**2 / 2 - spread) / (self.whole + _Z_95**2)


def count_by(rows: QuerySet[Any, Any], column: str) -> dict[Any, int]:
    """How many rows of a union have each value of `column`."""
    return _counts(f"SELECT {column}, COUNT(*) FROM ({{rows}}) AS found GROUP BY {column}", rows)


def count_by_highest(rows: QuerySet[Any, Any], column: str, *, per: str) -> dict[Any, int]:
    """For each value of `column` in a union, how many `per` have it as their highest."""
    highest = f"SELECT MAX({column}) AS highest FROM ({{rows}}) AS found GROUP BY {per}"
    return _counts(f"SELECT highest, COUNT(*) FROM ({highest}) AS tops GROUP BY highest", rows)


def _counts(outer: str, rows: QuerySet[Any, Any]) -> dict[Any, int]:
    try:
        inner, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(outer.format(rows=inner), parameters)
        return dict(cursor.fetchall())
