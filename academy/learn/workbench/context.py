"""What the workbench's templates are given."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest
from django.utils.translation import get_language

from academy.accounts.submissions import person_key
from academy.content.records import Lesson
from academy.grading.lookup import exercise_of
from academy.grading.service import MAX_SOURCE_BYTES
from academy.learn.lookup import lesson_or_404
from academy.learn.progress import progress_of
from academy.progress.checks import NEW_PAGE_KEY
from academy.progress.models import Draft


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


def editor_for(request: HttpRequest, draft_name: str, *, starter: str, file_name: str) -> Editor:
    source, version = starter, 0
    if request.user.is_authenticated:
        draft = Draft.objects.filter(user=request.user, lesson_id=draft_name).values_list("source", "version")
        source, version = next(iter(draft), (source, version))
    return Editor(draft_name, file_name, starter, source, version, person_key(request))


def exercise_lesson_or_404(request: HttpRequest, lesson_id: str) -> Lesson:
    lesson = lesson_or_404(request, lesson_id, practise=True)
    if lesson.exercise is None:
        raise Http404
    return lesson


def workbench_context(request: HttpRequest, lesson: Lesson) -> dict[str, Any]:
    exercise, progress = exercise_of(lesson), progress_of(request)
    lives_enabled = progress.standing.lives.enabled if progress.standing else settings.LIVES_ENABLED
    starter = lesson.exercise.starter if lesson.exercise else ""
    file_name = exercise.file_name if exercise else "server.py"
    return {
        "lesson": lesson,
        "page": lesson.page(get_language()),
        "exercise": exercise,
        "editor": editor_for(request, lesson.id, starter=starter, file_name=file_name),
        "risks_life": lesson.lab and lives_enabled and not progress.at(lesson).passed,
        "form_key": NEW_PAGE_KEY,
    }
