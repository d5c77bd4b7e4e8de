"""The visitor's progress, read once for each request and shared by the view and every tag on its page.

Each part is read when it is first asked for, so a view that writes must do that first.
"""

from functools import cached_property

from django.http import HttpRequest
from django.utils import timezone

from academy.accounts.models import User
from academy.content.records import Lesson
from academy.progress import hints
from academy.progress.answers import latest_answers
from academy.progress.attempts import attempts_at, has_passed
from academy.progress.standing import Standing, completed_lesson_ids, standing_of


class LessonProgress:
    """What the visitor has done in one lesson. A reader with no session has done nothing, and costs no query."""

    def __init__(self, user: User | None, lesson: Lesson) -> None:
        self.user, self.lesson = user, lesson

    @cached_property
    def answers(self) -> dict[str, tuple[str, ...]]:
        return latest_answers(self.user, self.lesson) if self.user else {}

    @cached_property
    def hints_taken(self) -> int:
        return hints.hints_taken(self.user, self.lesson) if self.user else 0

    @cached_property
    def attempted(self) -> bool:
        return self.user is not None and attempts_at(self.user, self.lesson.id).exists()

    @cached_property
    def passed(self) -> bool:
        return self.user is not None and has_passed(self.user, self.lesson.id)


class Progress:
    def __init__(self, user: User | None) -> None:
        self.user = user
        self._lessons: dict[str, LessonProgress] = {}

    @cached_property
    def standing(self) -> Standing | None:
        return standing_of(self.user, timezone.now()) if self.user else None

    @cached_property
    def completed(self) -> frozenset[str]:
        return completed_lesson_ids(self.user) if self.user else frozenset()

    def at(self, lesson: Lesson) -> LessonProgress:
        return self._lessons.setdefault(lesson.id, LessonProgress(self.user, lesson))


def progress_of(request: HttpRequest) -> Progress:
    user = request.user if isinstance(request.user, User) else None
    progress: Progress = vars(request).setdefault("_progress", Progress(user))
    return progress
