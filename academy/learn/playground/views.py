from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from academy.grading.faults import inspect_source
from academy.learn.playground.forms import SessionForm, posted_line
from academy.learn.playground.openings import opening_or_404
from academy.learn.playground.turns import MAX_HISTORY, Session, Turn, job_for, read_turn
from academy.learn.workbench import posts
from academy.learn.workbench.archive import archive_response
from academy.learn.workbench.context import editor_for
from academy.learn.workbench.drafts import visitors_draft
from academy.learn.workbench.results import fault_marks
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.shared import shared_pool


@require_safe
def playground(request: HttpRequest) -> HttpResponse:
    opening = opening_or_404(request)
    draft = visitors_draft(request, opening.draft_name)
    editor = editor_for(request, opening.draft_name, draft, starter=opening.starter, file_name="server.py")
    context = {"opening": opening, "editor": editor, "max_history": MAX_HISTORY}
    return render(request, "learn/playground/playground.html", context)


@require_POST
def job(request: HttpRequest) -> HttpResponse:
    """The job for the browser to run, before it posts the same fields and its events to `turn`."""
    try:
        return JsonResponse(job_for(*_posted_turn(request)).as_json())
    except ValidationError as error:
        return posts.refusal(" ".join(error.messages), status=422)


@require_POST
def turn(request: HttpRequest) -> HttpResponse:
    if posts.too_fast(request, "playground"):
        return posts.slow_down()
    try:
        session, line = _posted_turn(request)
        played = _play(request, session, line)
    except ValidationError as error:
        return posts.refusal(" ".join(error.messages), status=422)
    except SandboxBusyError:
        return posts.refusal(_("The server is busy. Nothing was lost: try again in a few seconds."), status=503)
    except SandboxUnavailableError:
        return posts.refusal(_("Your code could not be run. The fault is ours: try again in a moment."), status=503)
    context = {"turn": played, "starting": line is None}
    return JsonResponse(
        {
            "html": render_to_string("learn/playground/_turn.html", context),
            "offers": render_to_string("learn/playground/_offers.html", context) if line is None else None,
            "alive": played.alive,
            "line": line,
            "ranOn": "browser" if "events" in request.POST else "server",
            **fault_marks(played.fault),
        }
    )


@require_POST
def download(request: HttpRequest) -> HttpResponse:
    opening = opening_or_404(request)
    source = posts.posted_source(request)
    return archive_response("my-mcp-server", source, opening.support, opening.seed)


def _posted_turn(request: HttpRequest) -> tuple[Session, str | None]:
    opening, form = opening_or_404(request), SessionForm(request.POST)
    if not form.is_valid():
        raise ValidationError([str(message) for messages in form.errors.values() for message in messages])
    session = Session(posts.posted_source(request), support=opening.support, seed=opening.seed, **form.cleaned_data)
    return session, posted_line(request.POST, session)


def _play(request: HttpRequest, session: Session, line: str | None) -> Turn:
    if fault := inspect_source(session.source):
        return Turn(fault=fault)
    work = job_for(session, line)
    transcripts = posts.posted_transcripts(request, work)
    if transcripts is None:
        transcripts = shared_pool().run(work, ticket=posts.posted_ticket(request))
    return read_turn(session, line, transcripts[0])
