"""Learners by lessons, or by courses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Case, CharField, Count, F, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Lower, NullIf

from academy.accounts.models import User
from academy.progress.models import Attempt, Completion
from academy.progress.streaks import local_date
from academy.reports.scope import Scope
from academy.reports.searching import matching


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
    name = Lower(Coalesce(NullIf("display_name", Value("")), "email", output_field=CharField()))
    seen = Case(When(last_login=None, is_simulated=False, is_guest=False, then=None), default=F("last_seen"))
    keys: dict[str, Any] = {"name": name, "seen": seen, "completed": _count(Completion, scope.lesson_ids)}
    key = keys[sort.removeprefix("-") or "name"]
    order = key.desc(nulls_last=True) if sort.startswith("-") else key.asc(nulls_last=True)
    return learners.order_by(order, "pk")


def with_marks(scope: Scope, learners: QuerySet[User]) -> Iterator[Line]:
    """One query however many learners there are, and only a few of them in memory at a time."""
    columns: dict[str, Any] = {}
    lessons = scope.course.lessons if scope.course else ()
    courses = () if scope.course else scope.library.courses
    for index, lesson in enumerate(lessons):
        completion = Completion.objects.filter(user=OuterRef("pk"), lesson_id=lesson.id)
        columns[f"completed_{index}"] = Subquery(completion.values("created_at"))
        columns[f"checks_{index}"] = _count(Attempt, [lesson.id]) if lesson.exercise else Value(0)
    for index, course in enumerate(courses):
        columns[f"course_{index}"] = _count(Completion, [lesson.id for lesson in course.lessons])

    for learner in learners.annotate(**columns).iterator(chunk_size=500):
        found = vars(learner)
        marks = {}
        for index, lesson in enumerate(lessons):
            moment = found[f"completed_{index}"]
            marks[lesson.id] = Mark(moment and local_date(moment, learner.time_zone), found[f"checks_{index}"])
        yield Line(learner, marks, {course.id: found[f"course_{index}"] for index, course in enumerate(courses)})


def _count(model: Any, lesson_ids: Iterable[str]) -> Coalesce:
    rows = model.objects.filter(user=OuterRef("pk"), lesson_id__in=lesson_ids)
    return Coalesce(Subquery(rows.values("user").annotate(count=Count("pk")).values("count")), 0)
