"""The editor's toolbar: past attempts, the solution and Download."""

from contextlib import suppress

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from academy.accounts.assignments import solution_is_hidden
from academy.accounts.models import User
from academy.accounts.submissions import idempotent, stores_nothing
from academy.grading.lookup import exercise_of
from academy.learn.workbench import refusals
from academy.learn.workbench.context import exercise_lesson_or_404
from academy.learn.workbench.download import archive_response, zip_response
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.repository import repository_files
from academy.learn.workbench.results import Result, respond
from academy.progress.attempts import attempts_at, has_passed
from academy.progress.hints import (
    FAILURES_BEFORE_SOLUTION,
    SolutionLockedError,
    may_see_solution,
    reveal_solution,
    solution_revealed,
)
from academy.progress.models import Attempt
from academy.progress.rewards import XP, Reason

_ATTEMPTS_PER_PAGE = 10


@never_cache
@require_GET
def attempts(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson = exercise_lesson_or_404(request, lesson_id)
    page = Paginator(_own_attempts(request, lesson.id), _ATTEMPTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "learn/workbench/_attempts.html", {"lesson": lesson, "attempts": page})


@never_cache
@require_GET
def attempt(request: HttpRequest, lesson_id: str, attempt_id: int) -> HttpResponse:
    lesson = exercise_lesson_or_404(request, lesson_id)
    found = get_object_or_404(_own_attempts(request, lesson.id).select_related("detail"), pk=attempt_id)
    return respond(request, lesson, Result("check", found.verdict, reopened=found), source=found.source)


@never_cache
@require_http_methods(["GET", "POST"])
@idempotent("A solution is revealed once.", if_stale=refusals.session_changed)
def solution(request: HttpRequest, lesson_id: str) -> HttpResponse:
    """A GET shows the solution only where that is free. A POST agrees to what it costs."""
    lesson = exercise_lesson_or_404(request, lesson_id)
    user = request.user if isinstance(request.user, User) else None
    if user and request.method == "POST":
        with suppress(SolutionLockedError):  # The reply says what would unlock it.
            reveal_solution(user, lesson, now=timezone.now())
    hidden = user and solution_is_hidden(user, lesson.id)
    earned = user and not hidden and (has_passed(user, lesson.id) or solution_revealed(user, lesson))
    context = {
        "lesson": lesson,
        "solution": lesson.exercise.solution if lesson.exercise and earned else None,
        "hidden": hidden,
        "may_reveal": user and may_see_solution(user, lesson),
        "cost": XP[Reason.UNAIDED],
        "failures_needed": FAILURES_BEFORE_SOLUTION,
    }
    return render(request, "learn/workbench/_solution.html", context)


@require_POST
@stores_nothing
def download(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson = exercise_lesson_or_404(request, lesson_id)
    if (exercise := exercise_of(lesson)) is None:
        return refusals.broken_exercise()
    if not exercise.is_server:
        raise Http404
    source = editor_form_or_400(request).cleaned_data["source"]
    http, has_hosts = exercise.role == "http", bool(exercise.setting.hosts)
    if exercise.repository and lesson.exercise:
        user = request.user if isinstance(request.user, User) else None
        files = repository_files(exercise.repository, lesson.exercise, source, user, http=http)
        return zip_response(exercise.repository.name, files)
    return archive_response(
        lesson.id, source, exercise.example_files, exercise.example_seed, http=http, has_hosts=has_hosts
    )


def _own_attempts(request: HttpRequest, lesson_id: str) -> QuerySet[Attempt]:
    if isinstance(request.user, User):
        return attempts_at(request.user, lesson_id)
    return Attempt.objects.none().order_by("pk")
