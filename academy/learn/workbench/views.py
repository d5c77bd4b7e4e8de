"""Run and Check."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from academy.accounts.guests import ensure_learner
from academy.accounts.submissions import idempotent, stores_nothing
from academy.grading.lookup import exercise_of
from academy.grading.service import judge_run, run_visible, visible_job
from academy.learn.workbench import refusals
from academy.learn.workbench.context import exercise_lesson_or_404
from academy.learn.workbench.drafts import draft_state, visitors_draft
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.results import Result, respond
from academy.progress.checks import check_attempt, outcome_of_check
from academy.progress.lives import NoLivesError
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.shared import shared_pool
from academy.site.http import wants_json


def _stale_check(request: HttpRequest, lesson_id: str) -> HttpResponse:
    """Without a script, the code has to come back in the reply."""
    lesson = exercise_lesson_or_404(request, lesson_id)
    if wants_json(request):
        return refusals.session_changed(request)
    return respond(request, lesson, Result("check", None, obstacle="session"))


@require_POST
@idempotent("The same key and code find the attempt that they made.", if_stale=_stale_check)
def check(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson = exercise_lesson_or_404(request, lesson_id)
    if refusals.too_fast(request, "check"):
        return refusals.slow_down()
    posted = editor_form_or_400(request).cleaned_data
    try:
        outcome = check_attempt(
            ensure_learner(request),
            lesson,
            posted["source"],
            language=get_language(),
            key=posted["key"],
            ticket=posted["ticket"],
            base_version=posted["version"],
            only_if_current=posted["autosaves"],
            now=timezone.now(),
        )
    except NoLivesError:
        result, draft = Result("check", None, obstacle="no-lives"), visitors_draft(request, lesson.id)
    else:
        result, draft = Result("check", outcome.verdict, outcome=outcome), outcome.draft
    return respond(request, lesson, result, draft=draft_state(request, draft))


@never_cache
@require_GET
def outcome(request: HttpRequest, lesson_id: str) -> HttpResponse:
    """The reply to a Check, for a page that was reloaded before it came. 204 while there is none."""
    lesson, user = exercise_lesson_or_404(request, lesson_id), request.user
    found = user.is_authenticated and outcome_of_check(user, lesson, request.GET.get("key", ""), timezone.now())
    if not found or not found.attempt:
        return HttpResponse(status=204)
    return respond(request, lesson, Result("check", found.verdict, outcome=found), source=found.attempt.source)


@require_POST
@stores_nothing
def run(request: HttpRequest, lesson_id: str) -> HttpResponse:
    """Judge the browser's transcripts, or run the visible scenarios for it. Neither records or earns anything."""
    lesson = exercise_lesson_or_404(request, lesson_id)
    if refusals.too_fast(request, "run"):
        return refusals.slow_down()
    if (exercise := exercise_of(lesson)) is None:
        return refusals.broken_exercise()
    form = editor_form_or_400(request)
    source = form.cleaned_data["source"]
    # Transcripts of an earlier version's scenarios would be judged by the wrong rules.
    current = request.POST.get("digest") == exercise.files.digest
    transcripts = form.transcripts(visible_job(exercise, source)) if current else None
    if transcripts is None:
        result = Result("run", run_visible(exercise, source, ticket=form.cleaned_data["ticket"]))
    else:
        result = Result("run", judge_run(exercise, source, transcripts), ran_on="browser")
    return respond(request, lesson, result, digest=exercise.files.digest)


@never_cache
@require_GET
def job(request: HttpRequest, lesson_id: str) -> HttpResponse:
    if (exercise := exercise_of(exercise_lesson_or_404(request, lesson_id))) is None:
        return refusals.broken_exercise()
    return JsonResponse({"job": visible_job(exercise).as_json(), "digest": exercise.files.digest})


@never_cache
@require_GET
def place_in_queue(request: HttpRequest) -> HttpResponse:
    try:
        place = shared_pool().place_in_queue(request.GET.get("ticket", ""))
    except SandboxUnavailableError:
        place = None
    message = _("Waiting for a free sandbox: you are number %(place)d in the queue.") % {"place": place or 0}
    return JsonResponse({"place": place, "message": message if place else ""})
