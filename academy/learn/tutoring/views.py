"""Taking a hint, asking the tutor, and having a model review a Check."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator
from contextlib import closing

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.guests import ensure_learner
from academy.accounts.models import User
from academy.accounts.submissions import idempotent
from academy.content.records import Lesson
from academy.learn.lookup import lesson_or_404
from academy.learn.tutoring.panel import hints_context, panel_context
from academy.learn.workbench import refusals
from academy.learn.workbench.forms import is_small_number
from academy.progress.attempts import attempts_at
from academy.progress.hints import hints_taken, take_hint
from academy.site.http import HtmxRequest, refusal
from academy.tutor import conversation, replies
from academy.tutor.models import Turn
from academy.tutor.replies import Updates

_EVENT_STREAM = "text/event-stream"


@never_cache
@require_safe
def show(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    """The conversation: a fragment for the lesson's page, or a page of its own for a browser without JavaScript."""
    lesson = lesson_or_404(request, lesson_id, practise=True)
    if request.htmx:
        return render(request, "learn/tutoring/_turns.html", {"turns": _turns(request, lesson)})
    return _page(request, lesson)


@require_POST
@idempotent("The form names the hint that it opens.")
def hint(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    lesson = lesson_or_404(request, lesson_id, practise=True)
    count = len(lesson.page(get_language()).hints_html)
    number = request.POST.get("number", "")
    if number not in map(str, range(1, count + 1)):
        raise Http404
    user = ensure_learner(request)
    taken = take_hint(user, lesson, now=timezone.now(), number=int(number))
    if request.htmx:
        return render(request, "learn/tutoring/_hint_list.html", hints_context(lesson, taken) | {"just_taken": True})
    return redirect(f"{reverse('lesson_link', args=[lesson.id])}#hint-{taken}")


@require_POST
@idempotent("The same form and question find the turn that they made.")
def ask(request: HttpRequest, lesson_id: str) -> HttpResponseBase:
    lesson, now = lesson_or_404(request, lesson_id, practise=True), timezone.now()
    try:
        question = conversation.clean_question(request.POST.get("question", ""))
        user, key = ensure_learner(request), _request_key(request)
        turn = conversation.start_turn(user, lesson, question, language=get_language(), now=now, key=key)
    except conversation.InvalidQuestionError as error:
        return _refuse(request, lesson, str(error), status=400)
    except conversation.TooManyQuestionsError:
        return _refuse_flood(request, lesson)
    except conversation.AlreadyAskedError as repeat:
        return _reply(request, lesson, repeat.turn, replies.follow_turn(repeat.turn))
    situation = replies.situation_for(turn, lesson, source=request.POST.get("source"))
    if situation.sandbox_busy and request.POST.get("retries"):
        turn.delete()
        return refusals.busy()
    return _reply(request, lesson, turn, replies.answer_turn(turn, situation, now=now))


@require_POST
@idempotent("The same form finds the turn that it made.")
def review(request: HttpRequest, lesson_id: str) -> HttpResponseBase:
    lesson, now = lesson_or_404(request, lesson_id, practise=True), timezone.now()
    if not replies.criteria_of(lesson, get_language()):
        raise Http404
    if not isinstance(request.user, User) or not attempts_at(request.user, lesson.id).exists():
        return _refuse(request, lesson, _("Press Check first. A review is of the code that you checked."), status=409)
    question, key = _("Review my code"), _request_key(request)
    try:
        turn = conversation.start_turn(
            request.user, lesson, question, language=get_language(), now=now, kind=Turn.Kind.REVIEW, key=key
        )
    except conversation.AlreadyAskedError as repeat:
        return _reply(request, lesson, repeat.turn, replies.follow_turn(repeat.turn))
    except conversation.TooManyQuestionsError:
        return _refuse_flood(request, lesson)
    return _reply(request, lesson, turn, replies.review_turn(turn, lesson, now=now))


@require_POST
@idempotent("A stopped reply stays stopped.")
def stop(request: HttpRequest, lesson_id: str) -> HttpResponse:
    lesson = lesson_or_404(request, lesson_id, practise=True)
    if isinstance(request.user, User):
        conversation.stop_turns(request.user, lesson.id)
    return HttpResponse(status=204)


@require_POST
@idempotent("Only the turns that the page showed are deleted.")
def clear(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    lesson = lesson_or_404(request, lesson_id, practise=True)
    if isinstance(request.user, User):
        last = request.POST.get("last_turn", "")
        conversation.clear_conversation(request.user, lesson.id, last_seen=int(last) if is_small_number(last) else None)
    if request.htmx:
        return render(request, "learn/tutoring/_turns.html", {"turns": _turns(request, lesson)})
    return redirect("tutor", lesson.id)


def _request_key(request: HttpRequest) -> str:
    """The same for a form that is sent again unchanged, and empty for one with no id."""
    sent = [request.path, *(request.POST.get(field, "") for field in ("submission", "question", "source"))]
    return hashlib.sha256(ascii(sent).encode()).hexdigest()[:32] if request.POST.get("submission") else ""


def _turns(request: HttpRequest, lesson: Lesson) -> list[Turn]:
    return list(conversation.turns_of(request.user, lesson.id)) if isinstance(request.user, User) else []


def _page(request: HttpRequest, lesson: Lesson, *, error: str = "", status: int = 200) -> HttpResponse:
    context = {"turns": _turns(request, lesson), "error": error, "question": request.POST.get("question", "")}
    return render(request, "learn/tutoring/page.html", panel_context(request, lesson) | context, status=status)


def _reply(request: HttpRequest, lesson: Lesson, turn: Turn, updates: replies.Updates) -> HttpResponseBase:
    if _wants_events(request):
        return _event_response(request, updates, lesson)
    deque(updates, maxlen=0)
    return redirect(f"{reverse('tutor', args=[lesson.id])}#turn-{turn.pk}")


def _refuse(request: HttpRequest, lesson: Lesson, message: str, *, status: int) -> HttpResponse:
    if _wants_events(request):
        return refusal(message, status=status)
    return _page(request, lesson, error=message, status=status)


def _refuse_flood(request: HttpRequest, lesson: Lesson) -> HttpResponse:
    return _refuse(request, lesson, _("That is a lot of questions at once. Wait a minute and ask again."), status=429)


def _wants_events(request: HttpRequest) -> bool:
    return _EVENT_STREAM in request.headers.get("Accept", "")


def _event_response(request: HttpRequest, updates: Updates, lesson: Lesson) -> StreamingHttpResponse:
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    events = _events(request, updates, lesson, translation.get_language())
    return StreamingHttpResponse(events, content_type=_EVENT_STREAM, headers=headers)


def _events(request: HttpRequest, updates: Updates, lesson: Lesson, language: str) -> Iterator[str]:
    """Each event is the whole turn, sanitised here, so that the browser never has to interpret a model's text."""
    shown = None
    with translation.override(language), closing(updates):
        for turn in updates:
            if shown == (turn.status, turn.answer):
                # Only a write finds out that the browser has gone.
                yield ": waiting\n\n"
                continue
            shown = (turn.status, turn.answer)
            done = turn.status != Turn.Status.PENDING
            event = {"done": done, "turn": render_to_string("learn/tutoring/_turn.html", {"turn": turn, "live": True})}
            if done:
                hints = hints_context(lesson, hints_taken(turn.user, lesson))
                event["hints"] = render_to_string("learn/tutoring/_hint_list.html", hints, request)
            yield f"data: {json.dumps(event)}\n\n"
