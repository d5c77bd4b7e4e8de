"""Hints, which are free, and the solution, which lowers what a pass pays."""

from datetime import datetime

from academy.accounts.assignments import solution_is_hidden
from academy.accounts.models import User
from academy.content.records import Lesson
from academy.progress.attempts import attempts_at, has_passed
from academy.progress.models import HintUse, SolutionReveal
from academy.progress.storage import locked

FAILURES_BEFORE_SOLUTION = 3


class SolutionLockedError(Exception):
    """The learner has not yet tried enough to be shown the solution."""


def hints_taken(user: User, lesson: Lesson) -> int:
    return min(HintUse.objects.filter(user=user, lesson_id=lesson.id).count(), hint_count(lesson))


def take_hint(user: User, lesson: Lesson, *, now: datetime, number: int | None = None) -> int:
    """Open the next hint, and return how many are open. With the `number` wanted, a double click opens only one."""
    with locked(user):
        taken = hints_taken(user, lesson)
        if taken == hint_count(lesson) or (number is not None and number <= taken):
            return taken
        HintUse.objects.create(user=user, lesson_id=lesson.id, number=taken + 1, created_at=now)
        return taken + 1


def solution_revealed(user: User, lesson: Lesson) -> bool:
    return SolutionReveal.objects.filter(user=user, lesson_id=lesson.id).exists()


def solution_is_open(lesson: Lesson, *, passed: bool, revealed: bool, failures: int, hints: int) -> bool:
    """After a pass, after three failed Checks, or after one failed Check and every hint."""
    tried = failures >= FAILURES_BEFORE_SOLUTION or (failures > 0 and hints >= hint_count(lesson))
    return lesson.exercise is not None and (passed or revealed or tried)


def may_see_solution(user: User, lesson: Lesson) -> bool:
    return not solution_is_hidden(user, lesson.id) and solution_is_open(
        lesson,
        passed=has_passed(user, lesson.id),
        revealed=solution_revealed(user, lesson),
        failures=attempts_at(user, lesson.id).filter(passed=False).count(),
        hints=hints_taken(user, lesson),
    )


def reveal_solution(user: User, lesson: Lesson, *, now: datetime) -> str:
    """Return the solution's code. Looking at it after a pass is free, and is not recorded."""
    with locked(user):
        if lesson.exercise is None or not may_see_solution(user, lesson):
            raise SolutionLockedError
        if not has_passed(user, lesson.id):
            SolutionReveal.objects.get_or_create(user=user, lesson_id=lesson.id, defaults={"created_at": now})
        return lesson.exercise.solution


def hint_count(lesson: Lesson) -> int:
    return max(len(page.hints_html) for page in lesson.pages.values())
