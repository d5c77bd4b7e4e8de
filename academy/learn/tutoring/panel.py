"""What the panel's templates are given."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import get_language

from academy.accounts.models import User
from academy.content.records import Lesson
from academy.learn.progress import progress_of
from academy.tutor.conversation import turns_of
from academy.tutor.endpoint import current_endpoint
from academy.tutor.limits import daily_limit
from academy.tutor.replies import criteria_of


def hints_context(lesson: Lesson, taken: int) -> dict[str, Any]:
    hints = lesson.page(get_language()).hints_html
    return {
        "lesson": lesson,
        "hints": hints[:taken],
        "hint_count": len(hints),
        "next_hint": taken + 1 if taken < len(hints) else None,
    }


def panel_context(request: HttpRequest, lesson: Lesson) -> dict[str, Any]:
    """Costs an anonymous reader no query. The conversation is fetched apart, so that the lesson shows first."""
    user = request.user if isinstance(request.user, User) else None
    progress = progress_of(request).at(lesson)
    endpoint, reviewable = current_endpoint(), bool(criteria_of(lesson, get_language()))
    return hints_context(lesson, progress.hints_taken) | {
        # Not the endpoint itself, so that the key is in no template's reach.
        "model": {"name": endpoint.model, "host": endpoint.host} if endpoint else None,
        "daily_limit": daily_limit(user),
        "has_turns": bool(user and turns_of(user, lesson.id).exists()),
        "reviewable": reviewable,
        "has_attempt": reviewable and progress.attempted,
    }
