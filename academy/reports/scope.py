"""Whose work a report covers. Every figure starts from a Scope, so none can count staff or another's cohort."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import In

from academy.accounts.models import Cohort, User
from academy.accounts.roles import is_admin, learners_visible_to, staff
from academy.content.library import Library
from academy.content.records import Course, Lesson
from academy.progress.models import ActivityDay, Attempt

_Rows = TypeVar("_Rows", bound=QuerySet[Any, Any])


class Period(NamedTuple):
    """Both days are included."""

    since: date
    until: date

    @property
    def days(self) -> list[date]:
        return list(map(date.fromordinal, range(self.since.toordinal(), self.until.toordinal() + 1)))


@dataclass(frozen=True)
class Scope:
    viewer: User
    library: Library
    now: datetime
    course: Course | None = None
    cohort: Cohort | None = None

    @property
    def learners(self) -> QuerySet[User]:
        visible = learners_visible_to(self.viewer)
        return visible.filter(enrolments__cohort=self.cohort) if self.cohort else visible

    @cached_property
    def lessons(self) -> tuple[Lesson, ...]:
        return self.course.lessons if self.course else self.library.lessons

    @property
    def lesson_ids(self) -> list[str]:
        return [lesson.id for lesson in self.lessons]

    def theirs(self, rows: _Rows) -> _Rows:
        """Filter a queryset to the rows whose `user` is one of this scope's learners."""
        if self.cohort is None and is_admin(self.viewer):
            # Testing each row against the staff costs far less than joining it to its user.
            return rows.exclude(user__in=staff().values("pk"))
        return rows.filter(user__in=self.learners.values("pk"))

    def in_course(self, rows: _Rows) -> _Rows:
        """Filter a queryset of a few days' rows to the lessons of the chosen course, if there is one."""
        # Behind a function, the column cannot make SQLite choose the index of each lesson's whole history.
        return rows.filter(In(Coalesce("lesson_id", Value("")), self.lesson_ids)) if self.course else rows

    def work(self, rows: _Rows) -> _Rows:
        """Filter a queryset to this scope's learners and its course."""
        return self.theirs(self.in_course(rows))

    def last_day_of_work(self, today: date) -> date:
        """The viewer's `today`, or a later date on which one of these learners, further east, has already worked."""
        ahead = (today + timedelta(days=1), today + timedelta(days=2))
        checked, earned = (
            self.theirs(rows.filter(day__range=ahead)).values_list("day", flat=True)
            for rows in (Attempt.objects.all(), ActivityDay.objects.all())
        )
        return max([today, *checked.union(earned)])
