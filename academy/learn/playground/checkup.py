"""The check-up of the server in the playground's editor."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from academy.accounts.submissions import person_key, stores_nothing
from academy.checkup import service
from academy.checkup.records import Finding
from academy.content.records import Lesson
from academy.learn.lookup import lesson_or_404
from academy.learn.playground.starters import starter_or_404
from academy.learn.playground.turns import explains_refusals
from academy.learn.workbench import refusals
from academy.learn.workbench.forms import editor_form_or_400


@require_POST
@stores_nothing
@explains_refusals
def check_up(request: HttpRequest) -> HttpResponse:
    starter, source = starter_or_404(request), editor_form_or_400(request).cleaned_data["source"]
    if not service.may_check_up(person_key(request) or request.META.get("CSRF_COOKIE", "")):
        return refusals.slow_down()
    report = service.check_up(source, starter.support)
    findings = [(finding, lesson_for(request, finding)) for finding in report.findings]
    return render(request, "learn/playground/_checkup_report.html", {"report": report, "findings": findings})


def lesson_for(request: HttpRequest, finding: Finding) -> Lesson | None:
    """The lesson that teaches the fix, if this site has it and the visitor may read it."""
    try:
        return lesson_or_404(request, finding.rule.lesson_id)
    except (Http404, PermissionDenied):
        return None
