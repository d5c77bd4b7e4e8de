"""Withdrawing a lesson or a course, and putting it back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts.submissions import idempotent
from academy.studio.access import editor_url, history_url, seen_by, signature_for, studio_view, subject_or_404
from academy.studio.withdrawing import has_lessons, put_back, withdraw
from academy.studio.workspace import Kind


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("The folder is already hidden.")
def withdraw_subject(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    if request.method == "POST":
        withdraw(subject, signature_for(request, subject), seen_by(request))
    if not subject.exists():
        return redirect(history_url(subject))
    context = {"subject": subject, "workspace": subject.read(), "in_use": kind == "course" and has_lessons(subject)}
    return render(request, "studio/withdraw.html", context)


@studio_view
@require_POST
@idempotent("The folder is already back.")
def put_subject_back(request: HttpRequest, kind: Kind, subject_id: str) -> HttpResponse:
    subject = subject_or_404(kind, subject_id)
    put_back(subject, signature_for(request, subject))
    messages.success(request, _("It is back on the site, as it was when it was withdrawn."))
    return redirect(editor_url(subject))
