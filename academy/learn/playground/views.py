from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.submissions import stores_nothing
from academy.grading.faults import inspect_source
from academy.learn.playground.forms import SessionForm, posted_line
from academy.learn.playground.replay import MAX_HISTORY, Session, Turn, job_for, read_turn
from academy.learn.playground.starters import starter_or_404
from academy.learn.workbench import refusals
from academy.learn.workbench.context import editor_for
from academy.learn.workbench.download import archive_response
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.results import fault_marks
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.shared import shared_pool
from academy.site.http import refusal


@require_safe
def playground(request: HttpRequest) -> HttpResponse:
    starter = starter_or_404(request)
    editor = editor_for(request, starter.draft_name, starter=starter.source, file_name="server.py")
    context = {"starter": starter, "editor": editor, "max_history": MAX_HISTORY}
    return render(request, "learn/playground/playground.html", context)


@require_POST
@stores_nothing
def job(request: HttpRequest) -> HttpResponse:
    """The job for the browser to run, before it posts the same fields and its events to `turn`."""
    try:
        return JsonResponse(job_for(*_posted_turn(request)).as_json())
    except ValidationError as error:
        return refusal(" ".join(error.messages), status=422)


@require_POST
@stores_nothing
def turn(request: HttpRequest) -> HttpResponse:
    if refusals.too_fast(request, "playground"):
        return refusals.slow_down()
    try:
        session, line = _posted_turn(request)
        played = _play(request, session, line)
    except ValidationError as error:
        return refusal(" ".join(error.messages), status=422)
    except SandboxBusyError:
        return refusals.busy()
    except SandboxUnavailableError:
        return refusal(_("Your code could not be run. The fault is ours: try again in a moment."), status=503)
    context = {"turn": played, "starting": line is None}
    return JsonResponse(
        {
            "html": render_to_string("learn/playground/_turn.html", context),
            "offers": render_to_string("learn/playground/_listings.html", context) if line is None else None,
            "alive": played.alive,
            "line": line,
            "ranOn": "browser" if "events" in request.POST else "server",
            **fault_marks(played.fault),
        }
    )


@require_POST
@stores_nothing
def download(request: HttpRequest) -> HttpResponse:
    starter = starter_or_404(request)
    source = editor_form_or_400(request).cleaned_data["source"]
    return archive_response("my-mcp-server", source, starter.support, starter.seed)


def _posted_turn(request: HttpRequest) -> tuple[Session, str | None]:
    starter, form = starter_or_404(request), SessionForm(request.POST)
    if not form.is_valid():
        raise ValidationError([str(message) for messages in form.errors.values() for message in messages])
    source = editor_form_or_400(request).cleaned_data["source"]
    session = Session(source, support=starter.support, seed=starter.seed, **form.cleaned_data)
    return session, posted_line(request.POST, session)


def _play(request: HttpRequest, session: Session, line: str | None) -> Turn:
    if fault := inspect_source(session.source):
        return Turn(fault=fault)
    work = job_for(session, line)
    form = editor_form_or_400(request)
    transcripts = form.transcripts(work)
    if transcripts is None:
        transcripts = shared_pool().run(work, ticket=form.cleaned_data["ticket"])
    return read_turn(session, line, transcripts[0])
