"""Practising a course again."""

from datetime import datetime

from academy.accounts.models import User
from academy.content.records import Course
from academy.progress.drafts import reset_draft
from academy.progress.storage import locked


def practise_again(user: User, course: Course, *, now: datetime) -> None:
    """Clear the course's editors and questions. XP, completions, attempts and earlier answers all stay on record."""
    with locked(user):
        user.answers.filter(lesson_id__in=[lesson.id for lesson in course.lessons]).update(set_aside=True)
        for lesson in course.lessons:
            if lesson.exercise:
                reset_draft(user, lesson.id, lesson.exercise.starter, now=now)
