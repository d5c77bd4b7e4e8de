"""What the workbench's templates are given."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest
from django.utils.translation import get_language

from academy.content.records import Lesson
from academy.grading.lookup import exercise_of
from academy.grading.service import MAX_SOURCE_BYTES
from academy.learn.lookup import lesson_or_404
from academy.learn.profile.snapshot import snapshot_for
from academy.learn.workbench.posts import owner_key
from academy.progress.drafts import SavedDraft


@dataclass(frozen=True)
class Editor:
    """An editor and its draft, for `learn/workbench/_editor.html`."""

    draft_name: str
    file_name: str
    starter: str
    source: str
    version: int
    owner: str
    max_bytes: int = MAX_SOURCE_BYTES


def editor_for(
    request: HttpRequest, draft_name: str, draft: SavedDraft | None, *, starter: str, file_name: str
) -> Editor:
    source, version = (draft.source, draft.version) if draft else (starter, 0)
    return Editor(draft_name, file_name, starter, source, version, owner_key(request))


def exercise_lesson_or_404(request: HttpRequest, lesson_id: str) -> Lesson:
    lesson = lesson_or_404(request, lesson_id, practise=True)
    if lesson.exercise is None:
        raise Http404
    return lesson


def workbench_context(request: HttpRequest, lesson: Lesson) -> dict[str, Any]:
    """Nothing here is unique to the request, and nothing is written, so the page that shows it can be cached."""
    exercise, snapshot = exercise_of(lesson), snapshot_for(request, lesson)
    lives_enabled = snapshot.standing.lives.enabled if snapshot.standing else settings.LIVES_ENABLED
    starter = lesson.exercise.starter if lesson.exercise else ""
    file_name = exercise.file_name if exercise else "server.py"
    return {
        "lesson": lesson,
        "page": lesson.page(get_language()),
        "exercise": exercise,
        "editor": editor_for(request, lesson.id, snapshot.draft, starter=starter, file_name=file_name),
        "risks_life": lesson.lab and lives_enabled and not snapshot.passed,
        # The idempotency key without JavaScript: the same for a resent form, and new once an attempt is recorded.
        "form_key": f"after-{snapshot.attempts}",
    }
