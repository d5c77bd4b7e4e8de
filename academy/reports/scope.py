"""Whose work a report covers. Every figure starts from a Scope, so none can count staff or another's cohort."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import QuerySet
from pyroaring import BitMap

from academy.accounts.models import Cohort, User
from academy.accounts.roles import is_admin, learners_visible_to, staff
from academy.content.library import Library
from academy.content.records import Course, Lesson
from academy.progress.summaries.days import on_every_day
from academy.progress.summaries.facts import Fact, Kind
from academy.progress.summaries.sets import learner_sets
from academy.reports.idsets import ids_in

_Rows = TypeVar("_Rows", bound=QuerySet[Any, Any])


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

    def sets(self, *kinds: Kind, lesson_ids: Collection[str] | None = None) -> Iterator[tuple[Fact, BitMap]]:
        """Each fact about these lessons that is true of any of these learners, with the ids of those."""
        for fact, members in learner_sets(kinds, self.lesson_ids if lesson_ids is None else lesson_ids):
            if members := self.among(members):
                yield fact, members

    def among(self, user_ids: BitMap) -> BitMap:
        return user_ids - self._staff_ids if self._is_whole_site else user_ids & self.learner_ids

    def count_among(self, user_ids: BitMap) -> int:
        if self._is_whole_site:
            return user_ids.difference_cardinality(self._staff_ids)
        return user_ids.intersection_cardinality(self.learner_ids)

    def entries_among(self, entries: BitMap) -> BitMap:
        """As `among`, for a set that says who did something on which day."""
        return entries - self._staff_entries if self._is_whole_site else entries & self._learner_entries

    def theirs(self, rows: _Rows, user: str = "user") -> _Rows:
        """Those of the rows whose `user` column names one of these learners."""
        if self._is_whole_site:
            # Testing each row against the staff costs far less than joining it to its user.
            return rows.exclude(**{f"{user}__in": staff().values("pk")})
        return rows.filter(**{f"{user}__in": self.learners.values("pk")})

    @cached_property
    def learner_ids(self) -> BitMap:
        return ids_in(self.learners)

    @cached_property
    def starters(self) -> BitMap:
        """Those who started any of these lessons."""
        return BitMap().union(*(members for _fact, members in self.sets(Kind.STARTED)))

    @cached_property
    def _is_whole_site(self) -> bool:
        return self.cohort is None and is_admin(self.viewer)

    @cached_property
    def _staff_ids(self) -> BitMap:
        return ids_in(staff())

    @cached_property
    def _staff_entries(self) -> BitMap:
        return on_every_day(self._staff_ids)

    @cached_property
    def _learner_entries(self) -> BitMap:
        return on_every_day(self.learner_ids)
