"""Learners by lessons, or by courses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any

from django.db.models import (
    Case,
    CharField,
    DateTimeField,
    Expression,
    F,
    Field,
    IntegerField,
    Model,
    QuerySet,
    Value,
    When,
)
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce, Lower, NullIf
from pyroaring import BitMap

from academy.accounts.models import User
from academy.progress.models import Attempt, Completion
from academy.progress.streaks import local_date
from academy.progress.summaries.facts import Kind
from academy.reports.idsets import ids_in
from academy.reports.scope import Scope
from academy.reports.searching import matching
from academy.reports.tables import CHUNK


@dataclass(frozen=True)
class Mark:
    """One learner in one lesson."""

    completed_on: date | None = None
    checks: int = 0


@dataclass(frozen=True)
class Line:
    """A gradebook of one course has marks by lesson id. One of all courses has completions by course id."""

    learner: User
    marks: dict[str, Mark]
    courses: dict[str, int]

    @property
    def completed(self) -> int:
        return sum(self.courses.values()) + sum(mark.completed_on is not None for mark in self.marks.values())


def ranked_learners(scope: Scope, *, search: str = "", sort: str = "") -> QuerySet[User]:
    learners = matching(scope.learners, search)
    key: Expression
    match sort.removeprefix("-"):
        case "completed":
            key = _count(Completion, scope.lesson_ids)
        case "seen":
            key = Case(When(last_login=None, is_simulated=False, is_guest=False, then=None), default=F("last_seen"))
        case _:
            key = Lower(Coalesce(NullIf("display_name", Value("")), "email", output_field=CharField()))
    order = key.desc(nulls_last=True) if sort.startswith("-") else key.asc(nulls_last=True)
    return learners.order_by(order, "pk")


def ranked_ids(scope: Scope, *, search: str = "", sort: str = "") -> Sequence[int] | QuerySet[User, int]:
    """The ids of `ranked_learners`, from which to cut a page."""
    if sort.removeprefix("-") != "completed":
        return ranked_learners(scope, search=search, sort=sort).values_list("pk", flat=True)
    everyone = ids_in(matching(scope.learners, search))
    groups = _by_tally(everyone, (learners for _fact, learners in scope.sets(Kind.COMPLETED)))
    return list(chain.from_iterable(reversed(groups) if sort.startswith("-") else groups))


def lines_of(scope: Scope, user_ids: Iterable[int]) -> list[Line]:
    ids = list(user_ids)
    lines = {line.learner.pk: line for line in with_marks(scope, User.objects.filter(pk__in=ids))}
    return [lines[pk] for pk in ids if pk in lines]


def with_marks(scope: Scope, learners: QuerySet[User]) -> Iterator[Line]:
    """One query however many learners there are, and only a few of them in memory at a time."""
    columns: dict[str, RawSQL] = {}
    lessons = scope.course.lessons if scope.course else ()
    courses = () if scope.course else scope.library.courses
    for index, lesson in enumerate(lessons):
        columns[f"completed_{index}"] = _own("created_at", Completion, [lesson.id], DateTimeField())
        columns[f"checks_{index}"] = _count(Attempt, [lesson.id] if lesson.exercise else [])
    for index, course in enumerate(courses):
        columns[f"course_{index}"] = _count(Completion, [lesson.id for lesson in course.lessons])

    for learner in learners.annotate(**columns).iterator(chunk_size=CHUNK):
        found = vars(learner)
        marks = {}
        for index, lesson in enumerate(lessons):
            moment = found[f"completed_{index}"]
            marks[lesson.id] = Mark(moment and local_date(moment, learner.time_zone), found[f"checks_{index}"])
        yield Line(learner, marks, {course.id: found[f"course_{index}"] for index, course in enumerate(courses)})


def _by_tally(everyone: BitMap, sets: Iterable[BitMap]) -> list[BitMap]:
    """Everyone, grouped by how many of the sets they are in, from fewest to most."""
    # Binary addition for all at once: digits[n] holds those whose tally has bit n set.
    digits: list[BitMap] = []
    for carry in sets:
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        if carry:
            digits.append(carry)
    groups = [everyone]
    for digit in reversed(digits):
        groups = [part for group in groups for part in (group - digit, group & digit) if part]
    return groups


def _count(model: type[Model], lesson_ids: list[str]) -> RawSQL:
    return _own("COUNT(*)", model, lesson_ids, IntegerField())


def _own(column: str, model: type[Model], lesson_ids: list[str], kind: "Field[Any, Any]") -> RawSQL:
    """A value from each learner's rows in those lessons. As Subqueries, these take a fifth of the page's time."""
    marks = ", ".join(["%s"] * len(lesson_ids)) or "NULL"
    where = f"user_id = {User._meta.db_table}.id AND lesson_id IN ({marks})"
    return RawSQL(f"SELECT {column} FROM {model._meta.db_table} WHERE {where}", lesson_ids, kind)
