"""The one definition of a mark. The gradebook, its exports, an LMS and the learner's own page all read it here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Generic, TypeVar
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import pgettext_lazy

from academy.accounts.assignments import Deadline, deadline_of, zone_of
from academy.accounts.models import Adjustment, Assignment, Cohort, Enrolment, FormerEnrolment, User
from academy.progress.models import Completion, SolutionReveal

_LEARNERS_AT_ONCE = 100

AnyPlace = Enrolment | FormerEnrolment
_Place = TypeVar("_Place", bound=AnyPlace)
_Place_co = TypeVar("_Place_co", bound=AnyPlace, covariant=True)


class Status(models.TextChoices):
    OPEN = "open", pgettext_lazy("assignment", "Not finished")
    ON_TIME = "on-time", pgettext_lazy("assignment", "On time")
    LATE = "late", pgettext_lazy("assignment", "Late")
    MISSING = "missing", pgettext_lazy("assignment", "Missing")


@dataclass(frozen=True)
class LessonMark:
    lesson_id: str
    completed_at: datetime | None
    late: bool
    # Before the lesson was completed.
    solution_seen: bool


@dataclass(frozen=True)
class Mark:
    """One learner in one assignment."""

    assignment: Assignment
    # Those that count for this learner. There is at least one.
    lessons: tuple[LessonMark, ...]
    zone: ZoneInfo
    # With their extension, if they have one.
    deadline: Deadline | None
    extended: bool
    status: Status
    override: int | None
    comment: str

    @property
    def done(self) -> int:
        return sum(lesson.completed_at is not None for lesson in self.lessons)

    @property
    def done_late(self) -> int:
        return sum(lesson.late for lesson in self.lessons)

    @property
    def finished(self) -> bool:
        return self.done == len(self.lessons)

    @property
    def finished_at(self) -> datetime | None:
        return max(filter(None, (lesson.completed_at for lesson in self.lessons))) if self.finished else None

    @property
    def solutions_seen(self) -> int:
        return sum(lesson.solution_seen for lesson in self.lessons)

    @property
    def earned(self) -> int:
        """Every lesson weighs the same. It earns 100 on time, and the late credit afterwards."""
        points = 100 * (self.done - self.done_late) + self.assignment.late_credit * self.done_late
        return _rounded(points, len(self.lessons))

    @property
    def percent(self) -> int:
        return self.earned if self.override is None else self.override

    @property
    def is_given(self) -> bool:
        """False while nothing is done and there is still time, when a 0 would be no judgement."""
        return self.done > 0 or self.status == Status.MISSING or self.override is not None


@dataclass(frozen=True)
class Line(Generic[_Place_co]):
    """One learner's marks, by assignment id. Someone who has left has none in what was assigned afterwards."""

    place: _Place_co
    marks: Mapping[int, Mark]

    @property
    def average(self) -> int | None:
        given = [mark.percent for mark in self.marks.values() if mark.is_given]
        return _rounded(sum(given), len(given)) if given else None


def lines_of(
    cohort: Cohort, assignments: Sequence[Assignment], places: Iterable[_Place], *, now: datetime
) -> Iterator[Line[_Place]]:
    """The marks of these learners, who come with their `user`. It takes three queries for each hundred of them."""
    lesson_ids = {lesson_id for assignment in assignments for lesson_id in assignment.lessons}
    remaining = iter(places)
    while batch := list(islice(remaining, _LEARNERS_AT_ONCE)):
        user_ids = [place.user_id for place in batch]
        completed, revealed = (_moments(model, user_ids, lesson_ids) for model in (Completion, SolutionReveal))
        adjustments = {
            (each.assignment_id, each.user_id): each
            for each in Adjustment.objects.filter(assignment__in=assignments, user__in=user_ids)
        }
        for place in batch:
            until = place.left_at
            history = _History(_before(completed[place.user_id], until), _before(revealed[place.user_id], until))
            marks = {
                each.pk: _mark(
                    cohort, each, place.user, adjustments.get((each.pk, place.user_id)), history, until or now
                )
                for each in assignments
                if each.lessons and (until is None or each.created_at <= until)
            }
            yield Line(place, marks)


def line_of(place: _Place, assignments: Sequence[Assignment] | None = None, *, now: datetime) -> Line[_Place]:
    """One learner's marks, in all of their cohort's assignments unless some are named."""
    assignments = list(place.cohort.assignments.all()) if assignments is None else assignments
    return next(lines_of(place.cohort, assignments, [place], now=now))


def lines_of_learner(user: User, *, now: datetime) -> Iterator[Line[Enrolment]]:
    """A line for each of the learner's cohorts that has assigned something."""
    for enrolment in user.enrolments.select_related("cohort").prefetch_related("cohort__assignments").order_by("pk"):
        if enrolment.cohort.assignments.all():
            yield line_of(enrolment, now=now)


@dataclass(frozen=True)
class _History:
    """When a learner completed each lesson, and when they opened each solution."""

    completed: Mapping[str, datetime]
    revealed: Mapping[str, datetime]


def _mark(
    cohort: Cohort, assignment: Assignment, user: User, adjustment: Adjustment | None, history: _History, now: datetime
) -> Mark:
    zone = zone_of(cohort, user)
    usual, extension = deadline_of(assignment, zone), deadline_of(adjustment, zone)
    extended = bool(usual and extension and extension.ends_at > usual.ends_at)
    deadline = extension if extended else usual
    ends_at = deadline.ends_at if deadline else None

    def lesson_mark(lesson_id: str) -> LessonMark:
        completed_at, revealed_at = history.completed.get(lesson_id), history.revealed.get(lesson_id)
        late = bool(completed_at and ends_at and completed_at >= ends_at)
        seen = revealed_at is not None and (completed_at is None or revealed_at <= completed_at)
        return LessonMark(lesson_id, completed_at, late, seen)

    lessons = tuple(map(lesson_mark, _counted(assignment, history.completed)))
    if all(lesson.completed_at for lesson in lessons):
        status = Status.LATE if any(lesson.late for lesson in lessons) else Status.ON_TIME
    else:
        status = Status.MISSING if ends_at and now >= ends_at else Status.OPEN
    override, comment = (adjustment.percent, adjustment.comment) if adjustment else (None, "")
    return Mark(assignment, lessons, zone, deadline, extended, status, override, comment)


def _counted(assignment: Assignment, completed: Mapping[str, datetime]) -> list[str]:
    """The assignment's lessons, without those that were added after this learner had finished it."""
    lessons = assignment.lessons
    added = {lesson_id: datetime.fromisoformat(when) for lesson_id, when in assignment.added_later.items()}
    for moment in sorted(set(added.values())):
        earlier = [lesson_id for lesson_id in lessons if lesson_id not in added or added[lesson_id] < moment]
        if earlier and all(lesson_id in completed and completed[lesson_id] <= moment for lesson_id in earlier):
            return earlier
    return lessons


def _moments(
    model: type[Completion | SolutionReveal], user_ids: Sequence[int], lesson_ids: set[str]
) -> Mapping[int, Mapping[str, datetime]]:
    moments: defaultdict[int, dict[str, datetime]] = defaultdict(dict)
    rows = model.objects.filter(user__in=user_ids, lesson_id__in=lesson_ids)
    for user_id, lesson_id, created_at in rows.values_list("user", "lesson_id", "created_at"):
        moments[user_id][lesson_id] = created_at
    return moments


def _before(moments: Mapping[str, datetime], until: datetime | None) -> Mapping[str, datetime]:
    return moments if until is None else {key: moment for key, moment in moments.items() if moment <= until}


def _rounded(total: int, count: int) -> int:
    """A half goes up, where `round` would take it to the even number."""
    return (2 * total + count) // (2 * count)
