from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.submissions import stores_nothing
from academy.learn.playground.forms import posted_line, posted_session
from academy.learn.playground.replay import MAX_HISTORY, job_for
from academy.learn.playground.starters import starter_or_404
from academy.learn.playground.turns import explains_refusals, play
from academy.learn.workbench import refusals
from academy.learn.workbench.context import editor_for
from academy.learn.workbench.download import archive_response
from academy.learn.workbench.forms import editor_form_or_400
from academy.learn.workbench.results import fault_marks


@require_safe
def playground(request: HttpRequest) -> HttpResponse:
    starter = starter_or_404(request)
    editor = editor_for(request, starter.draft_name, starter=starter.source, file_name="server.py")
    context = {"starter": starter, "editor": editor, "max_history": MAX_HISTORY}
    return render(request, "learn/playground/playground.html", context)


@require_POST
@stores_nothing
@explains_refusals
def job(request: HttpRequest) -> HttpResponse:
    """The job for the browser to run, before it posts the same fields and its events to `turn`."""
    session = posted_session(request, starter_or_404(request).session)
    return JsonResponse(job_for(session, posted_line(request.POST, session)).as_json())


@require_POST
@stores_nothing
@explains_refusals
def turn(request: HttpRequest) -> HttpResponse:
    if refusals.too_fast(request, "playground"):
        return refusals.slow_down()
    session = posted_session(request, starter_or_404(request).session)
    line = posted_line(request.POST, session)
    played = play(request, session, line)
    context = {"turn": played, "starting": line is None, "replays": bool(session.history)}
    return JsonResponse(
        {
            "html": render_to_string("learn/playground/_turn.html", context),
            "offers": render_to_string("learn/playground/_listings.html", context) if line is None else None,
            "alive": played.alive,
            "kept": played.kept,
            "overHttp": played.http_status is not None,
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
