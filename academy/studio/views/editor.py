"""The editor. Its script posts the same form that a browser without script does, and gets the parts that changed."""

import secrets
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from academy.authoring.studio.drafts import Saved, save_text
from academy.authoring.studio.errors import StudioError
from academy.authoring.studio.publishing import publish
from academy.authoring.studio.reviewing import Review, review, write_replies
from academy.authoring.studio.subjects import Kind, Subject, Workspace
from academy.studio.access import editor_url, runner, signature_for, studio_view, subject_or_404, wants_json
from academy.studio.desk import Desk

_PARTS = ("state", "files", "report")


@dataclass
class _Outcome:
    action: str = ""
    saved: Saved | None = None
    review: Review | None = None
    rewritten: tuple[str, ...] = ()
    error: str = ""


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    name = request.GET.get("file", "")
    outcome = _carry_out(request, subject, name) if request.method == "POST" else _Outcome()
    workspace = subject.read()
    if request.method != "POST" and name not in workspace.files:
        first = _first_file(workspace, request.LANGUAGE_CODE)
        if name and name != first:
            return redirect(editor_url(subject))
        name = first
    desk = Desk(workspace, name, outcome.review or review(workspace))
    context = {"subject": subject, "workspace": workspace, "desk": desk, "outcome": outcome}
    context |= _editor_fields(request, desk, outcome)
    if not wants_json(request):
        return render(request, "studio/editor.html", context)
    return JsonResponse(
        {
            "saved": outcome.saved is not None,
            "conflict": bool(outcome.saved and outcome.saved.conflict),
            "seen": context["seen"],
            "rewritten": desk.text if name in outcome.rewritten else None,
            "faults": desk.faults,
            "parts": {"preview": desk.preview}
            | {part: render_to_string(f"studio/_{part}.html", context, request) for part in _PARTS},
        }
    )


def _carry_out(request: HttpRequest, subject: Subject, name: str) -> _Outcome:
    """A refusal is part of the outcome, so that the page comes back with the author's text in it."""
    form = request.POST
    outcome = _Outcome(form.get("action", "save"))
    try:
        if "text" in form:
            seen, tab, signature = form.get("seen", ""), form.get("tab", "")[:32], signature_for(request)
            outcome.saved = save_text(subject, name, form["text"], seen=seen, tab=tab, signature=signature)
        if outcome.action == "check":
            outcome.review = review(subject.read(), runner())
        elif outcome.action == "publish":
            outcome.review = publish(subject, runner(), signature_for(request))
        elif outcome.action == "replies" and subject.kind == "lesson" and not _in_conflict(outcome):
            outcome.rewritten = tuple(write_replies(subject, runner(), signature_for(request)))
    except StudioError as error:
        outcome.error = str(error)
    return outcome


def _in_conflict(outcome: _Outcome) -> bool:
    return outcome.saved is not None and outcome.saved.conflict


def _editor_fields(request: HttpRequest, desk: Desk, outcome: _Outcome) -> dict[str, Any]:
    """The text, and the fingerprint of the version that it stands for. The two must never come apart."""
    tab = request.POST.get("tab") or secrets.token_hex(8)
    if "text" not in request.POST or desk.name in outcome.rewritten:
        return {"text": desk.text, "seen": desk.workspace.fingerprint(desk.name), "tab": tab}
    seen = outcome.saved.seen if outcome.saved else request.POST.get("seen", "")
    return {"text": request.POST["text"], "seen": seen, "tab": tab}


def _first_file(workspace: Workspace, language: str) -> str:
    return workspace.pages.get(language) or next(iter(workspace.pages.values()), "en.md")
