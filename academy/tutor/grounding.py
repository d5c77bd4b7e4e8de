"""Gathers a learner's Situation: their code, what it does, and what they have been shown."""

import hashlib
from dataclasses import replace

from django.core.cache import cache

from academy.accounts.access import access_to
from academy.accounts.models import User
from academy.content.library import current_library
from academy.content.records import Lesson
from academy.grading import service
from academy.grading.exercise import Exercise
from academy.grading.lookup import exercise_of
from academy.grading.verdict import Verdict
from academy.progress.attempts import has_passed, latest_attempt
from academy.progress.drafts import current_draft, normalised
from academy.progress.hints import hints_taken
from academy.site import ratelimit
from academy.tutor.mistakes import closest_mistake, known_mistakes
from academy.tutor.situation import Situation

RUNS_PER_MINUTE = 6
_KEEP_RUN_SECONDS = 15 * 60


def situation_of(user: User, lesson: Lesson, *, language: str, source: str | None) -> Situation:
    """Everything but the run. Without `source`, as from a browser with no JavaScript, the saved draft stands in."""
    library = current_library()
    readable = tuple(each for course in library.courses if access_to(user, course).read for each in course.lessons)
    situation = Situation(lesson, language, readable, library.glossary(language))
    if lesson.exercise is None:
        return situation
    if source is None:
        saved = current_draft(user, lesson.id) or latest_attempt(user, lesson.id)
        source = saved.source if saved else lesson.exercise.starter
    return replace(
        situation,
        source=normalised(source),
        hints_taken=hints_taken(user, lesson),
        solved=has_passed(user, lesson.id),
    )


def with_run(user: User, situation: Situation) -> Situation:
    """Add what the code does: the last Check if it was of this code, or else a Run, which costs the learner nothing."""
    exercise = exercise_of(situation.lesson)
    if exercise is None:
        return situation
    attempt = latest_attempt(user, situation.lesson.id)
    if attempt and attempt.exercise_digest == exercise.files.digest and normalised(attempt.source) == situation.source:
        verdict, checked = attempt.verdict, True
    elif fresh := _run(user, exercise, situation.source):
        verdict, checked = fresh, False
    else:
        return situation
    mistakes = [] if situation.untouched else known_mistakes(exercise, verdict)
    likeness = closest_mistake(verdict, mistakes, checked=checked)
    return replace(situation, verdict=verdict, checked=checked, likeness=likeness)


def _run(user: User, exercise: Exercise, source: str) -> Verdict | None:
    key = f"tutor:run:{user.pk}:{exercise.files.digest}:{hashlib.sha256(source.encode()).hexdigest()}"
    if stored := cache.get(key):
        return Verdict.from_json(stored)
    if not ratelimit.allow(f"tutor:runs:{user.pk}", limit=RUNS_PER_MINUTE, per_seconds=60):
        return None
    verdict = service.run_visible(exercise, source)
    if verdict.status == "unavailable":
        return None
    cache.set(key, verdict.to_json(), _KEEP_RUN_SECONDS)
    return verdict
