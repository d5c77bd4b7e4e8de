"""What a draft would change, and the files that have two versions."""

from typing import cast, get_args

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from academy.accounts.submissions import idempotent, once
from academy.studio.access import editor_url, history_url, seen_by, signature_for, studio_view, subject_or_404
from academy.studio.conflicts import Choice, conflicts_in, resolve_conflict
from academy.studio.diffs import Comparison, compare
from academy.studio.drafts import discard_draft
from academy.studio.workspace import Kind


@studio_view
@require_safe
def changes(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    if not subject.exists():
        return redirect(history_url(subject))
    workspace = subject.read()
    context = {
        "subject": subject,
        "workspace": workspace,
        "conflicts": [(each, Comparison(each.name, each.theirs, each.mine)) for each in conflicts_in(workspace)],
        "comparisons": compare(workspace.published, workspace.files),
    }
    return render(request, "studio/changes.html", context)


@studio_view
@require_POST
@once
def resolve(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject, choice = subject_or_404(kind, subject_id), request.POST.get("choice")
    if choice not in get_args(Choice):
        return HttpResponseBadRequest()
    name = resolve_conflict(subject, request.POST.get("key", ""), cast(Choice, choice), signature_for(request, subject))
    messages.success(request, _("Your choice is in the draft. The history keeps both versions."))
    return redirect(editor_url(subject, name))


@studio_view
@require_POST
@idempotent("There is no draft left to discard.")
def discard(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    discard_draft(subject, signature_for(request, subject), seen_by(request))
    messages.success(request, _("The draft was discarded."))
    return redirect(editor_url(subject) if subject.exists() else "studio")
