"""What the learner's own page shows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from academy.accounts.models import User
from academy.content.library import Library
from academy.content.records import Course, Lesson
from academy.progress.lives import lives_of
from academy.progress.models import Attempt
from academy.progress.review import review_queue
from academy.progress.standing import (
    Standing,
    active_days,
    completed_lesson_ids,
    continue_lesson,
    standing_from,
    xp_by_day,
)
from academy.progress.streaks import ActiveDay

_RECENT_ATTEMPTS = 8
WEEKS = 26

State = Literal["idle", "active", "goal", "frozen"]


@dataclass(frozen=True)
class Square:
    day: date
    state: State
    xp: int


@dataclass(frozen=True)
class Week:
    # The first of a month, where one falls in this week.
    new_month: date | None
    squares: tuple[Square, ...]


def calendar_weeks(
    days: Collection[ActiveDay], frozen: Collection[date], xp: Mapping[date, int], today: date
) -> list[Week]:
    """The activity calendar: a column for each week, and a row for each weekday from Monday."""
    states: dict[date, State] = dict.fromkeys(frozen, "frozen")
    states.update({active.day: "goal" if active.goal_met else "active" for active in days})
    first_monday = today - timedelta(weeks=WEEKS - 1, days=today.weekday())
    dates = [first_monday + timedelta(days=offset) for offset in range((today - first_monday).days + 1)]
    return [
        Week(
            next((day for day in week if day.day == 1), None),
            tuple(Square(day, states.get(day, "idle"), xp.get(day, 0)) for day in week),
        )
        for week in (dates[start : start + 7] for start in range(0, len(dates), 7))
    ]


@dataclass(frozen=True)
class CourseProgress:
    course: Course
    done: int
    total: int

    @property
    def finished(self) -> bool:
        return self.done == self.total


@dataclass(frozen=True)
class Overview:
    standing: Standing
    weeks: list[Week]
    # Those that are begun, in the order of the path.
    courses: list[CourseProgress]
    # The lesson is None where it has since been removed.
    attempts: list[tuple[Attempt, Lesson | None]]
    next_lesson: Lesson | None
    reviews_due: int

    @property
    def badges(self) -> list[Course]:
        return [progress.course for progress in self.courses if progress.finished]

    @property
    def marked_days(self) -> list[Square]:
        return [square for week in self.weeks for square in week.squares if square.state != "idle"][::-1]


def overview_of(user: User, library: Library, *, language: str, now: datetime) -> Overview:
    days, xp, completed = active_days(user), xp_by_day(user), completed_lesson_ids(user)
    standing = standing_from(user, days, xp, lives_of(user, now), now)
    next_lesson = continue_lesson(user, library)
    courses = [
        CourseProgress(course, sum(lesson.id in completed for lesson in course.lessons), len(course.lessons))
        for course in library.courses
    ]
    attempts = user.attempts.order_by("-created_at", "-pk")[:_RECENT_ATTEMPTS]
    return Overview(
        standing=standing,
        weeks=calendar_weeks(days, standing.streak.frozen_days, xp, standing.today),
        courses=[each for each in courses if each.done or (next_lesson and next_lesson.course_id == each.course.id)],
        attempts=[(attempt, library.listed(attempt.lesson_id)) for attempt in attempts],
        next_lesson=next_lesson,
        reviews_due=len(review_queue(user, library, language=language, now=now).due),
    )
