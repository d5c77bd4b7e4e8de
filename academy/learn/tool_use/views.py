"""The panel, the calls that the learner makes as the model, and the stream of a real model's steps."""

import json
import time
from collections.abc import Generator, Iterator
from contextlib import closing

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.guests import ensure_learner
from academy.accounts.models import User
from academy.accounts.submissions import idempotent, stores_nothing
from academy.learn.playground.forms import posted_line, posted_session
from academy.learn.playground.replay import Turn, job_for
from academy.learn.playground.turns import explains_refusals, play, play_here
from academy.learn.tool_use import runs
from academy.learn.tool_use.forms import MOST_REQUEST_CHARACTERS, RunForm, WatchForm
from academy.learn.tool_use.loop import MOST_REPLIES, Loop
from academy.learn.tool_use.prompt import Prompt
from academy.learn.tool_use.sight import call_in, instructions_in, result_in, tools_in
from academy.learn.tool_use.steps import Called, Step
from academy.learn.tool_use.subjects import subject_or_404
from academy.learn.workbench import refusals
from academy.learn.workbench.results import fault_marks
from academy.site.http import refusal
from academy.tutor.endpoint import current_endpoint
from academy.tutor.limits import daily_limit

_UPDATE_SECONDS = 0.15


@never_cache
@require_safe
def panel(request: HttpRequest) -> HttpResponse:
    subject, endpoint = subject_or_404(request), current_endpoint()
    context = {
        "requests": subject.requests,
        "most_characters": MOST_REQUEST_CHARACTERS,
        # Not the endpoint itself, so that the key is in no template's reach.
        "model": {"name": endpoint.model, "host": endpoint.host} if endpoint else None,
        "most_replies": MOST_REPLIES,
        "daily_limit": daily_limit(request.user if isinstance(request.user, User) else None),
    }
    return render(request, "learn/tool_use/_panel.html", context)


@require_POST
@stores_nothing
@explains_refusals
def job(request: HttpRequest) -> HttpResponse:
    """The job for the browser to run, before it posts the same fields and its events to `turn`."""
    session = posted_session(request, subject_or_404(request).session)
    return JsonResponse(job_for(session, posted_line(request.POST, session)).as_json())


@require_POST
@stores_nothing
@explains_refusals
def turn(request: HttpRequest) -> HttpResponse:
    """Starts the server and gives its tool list, or makes one call and gives its result."""
    subject = subject_or_404(request)
    if refusals.too_fast(request, "playground"):
        return refusals.slow_down()
    session = posted_session(request, subject.session)
    line = posted_line(request.POST, session)
    played = play(request, session, line)
    if line is None:
        return _tool_list(played)
    call = call_in(played)
    step = Called(call.summary if call else "", None if played.asking else result_in(played), played)
    return JsonResponse({"html": _html_of(step), "line": line, "kept": played.kept})


@require_POST
@idempotent("The form names its run, and a run begins once.")
@explains_refusals
def watch(request: HttpRequest) -> HttpResponseBase:
    """A stream of steps. A server with no tools to offer gets JSON instead, and costs no reply."""
    subject, endpoint = subject_or_404(request), current_endpoint()
    if endpoint is None:
        return refusal(_("This site has no model to watch. You can be the model yourself."), status=409)
    if refusals.too_fast(request, "playground"):
        return refusals.slow_down()
    fields, session = WatchForm.posted(request), posted_session(request, subject.session)
    start = play_here(session, None)
    if not (tools := tools_in(start)):
        return _tool_list(start)
    user = ensure_learner(request)
    if not runs.begin(fields["run"]):
        return refusal(_("That run has already begun. Start another."), status=409)
    prompt = Prompt(fields["request"], tools, instructions_in(start), budget=settings.LLM_PROMPT_CHARS)
    events = _events(Loop(user, endpoint, session, prompt).steps(), fields["run"], translation.get_language())
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(events, content_type="text/event-stream", headers=headers)


@require_POST
@idempotent("A stopped run stays stopped.")
@explains_refusals
def stop(request: HttpRequest) -> HttpResponse:
    runs.stop(RunForm.posted(request)["run"])
    return HttpResponse(status=204)


def _tool_list(start: Turn) -> JsonResponse:
    tools = [listed for listed in start.listed if listed.kind == "tool"]
    context = {"turn": start, "tools": tools, "instructions": instructions_in(start)}
    html = render_to_string("learn/tool_use/_tools.html", context)
    return JsonResponse({"html": html, "line": None, "hasTools": bool(tools), **fault_marks(start.fault)})


def _html_of(step: Step) -> str:
    return render_to_string("learn/tool_use/_step.html", {"step": step})


def _events(steps: Generator[Step, None, None], run_id: str, language: str) -> Iterator[str]:
    """Each step is rendered and sanitised here, so that the browser never has to interpret a model's text."""
    kind, due = "", 0.0
    with translation.override(language), closing(steps):
        for step in steps:
            if step.pending and step.kind == kind and time.monotonic() < due:
                continue
            if runs.is_stopped(run_id):
                return
            # A pending step is sent again while it waits, because only a write finds out that the browser has gone.
            yield f"data: {json.dumps({'html': _html_of(step)})}\n\n"
            kind, due = step.kind if step.pending else "", time.monotonic() + _UPDATE_SECONDS
    yield f"data: {json.dumps({'done': True})}\n\n"
