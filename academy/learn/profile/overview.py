"""What the learner's own page shows."""

from dataclasses import dataclass
from datetime import datetime

from academy.accounts.models import User
from academy.content.library import Library
from academy.content.records import Course, Lesson
from academy.learn.profile.calendar import Square, Week, calendar_weeks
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

_RECENT_ATTEMPTS = 8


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
        attempts=[(attempt, library.lesson(attempt.lesson_id)) for attempt in attempts],
        next_lesson=next_lesson,
        reviews_due=len(review_queue(user, library, language=language, now=now).due),
    )
