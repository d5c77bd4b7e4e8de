"""Whose work a report covers. Every figure starts from a Scope, so none can count staff or another's cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import In

from academy.accounts.models import Cohort, User
from academy.accounts.roles import is_admin, learners_visible_to
from academy.content.library import Library
from academy.content.records import Course, Lesson

# From this many people on, figures about the whole site are worth keeping for a moment.
LARGE_SITE = 1000
KEPT_SECONDS = 60

_Rows = TypeVar("_Rows", bound=QuerySet[Any, Any])
_Figure = TypeVar("_Figure")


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

    def work(self, rows: _Rows, lesson_ids: Sequence[str] | None = None, *, dated: bool = False) -> _Rows:
        """Those of the rows, each with a user and a lesson, that belong to these learners and this course.

        `lesson_ids` takes the place of the course. `dated` says that the rows are already limited to a few days.
        """
        if lesson_ids is None and self.course:
            lesson_ids = self.lesson_ids
        if lesson_ids is not None and self._is_whole_site and not dated:
            rows = rows.filter(lesson_id__in=lesson_ids)
        elif lesson_ids is not None:
            # SQLite would read each lesson's whole history. Behind a function, the column cannot choose the index.
            rows = rows.filter(In(Coalesce("lesson_id", Value("")), lesson_ids))
        if self._is_whole_site:
            # Testing each row against a handful of staff costs far less than joining it to its user.
            return rows.exclude(user__in=self._staff_ids)
        return rows.filter(user__in=self.learners.values("pk"))

    @cached_property
    def keeps_figures(self) -> bool:
        """A cohort's figures never are kept: they are cheap, and an instructor watches them during a class."""
        return self._is_whole_site and User.objects.count() >= LARGE_SITE

    def kept(self, figure: Callable[..., _Figure], *arguments: object) -> _Figure:
        """`figure(self, *arguments)`, which on a large site may be up to KEPT_SECONDS old."""
        if not self.keeps_figures:
            return figure(self, *arguments)
        inputs = (figure.__qualname__, arguments, self.lesson_ids, self.course is None, self.viewer.time_zone)
        key = f"reports:{sha256(repr(inputs).encode()).hexdigest()}"
        return cast(_Figure, cache.get_or_set(key, lambda: figure(self, *arguments), KEPT_SECONDS))

    @property
    def _is_whole_site(self) -> bool:
        return self.cohort is None and is_admin(self.viewer)

    @cached_property
    def _staff_ids(self) -> list[int]:
        has_role = Q(is_superuser=True) | Q(is_staff=True) | Q(is_author=True) | Q(is_instructor=True)
        return list(User.objects.filter(has_role).values_list("pk", flat=True))
