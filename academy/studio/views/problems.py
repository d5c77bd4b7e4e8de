"""What learners have reported. Authors see the report and its attempt, but not who sent it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from academy.accounts.roles import current_user
from academy.accounts.submissions import idempotent
from academy.content.library import current_library
from academy.progress.models import ProblemReport
from academy.progress.problems import open_reports, reopen_report, resolve_report
from academy.studio.access import studio_view

REPORTS_PER_PAGE = 25


@studio_view
@require_safe
def problems(request: HttpRequest) -> HttpResponse:
    library, resolved = current_library(), "resolved" in request.GET
    reports = ProblemReport.objects.exclude(resolved_at=None).order_by("-resolved_at") if resolved else open_reports()
    if lesson_id := request.GET.get("lesson", "").replace("\0", ""):
        reports = reports.filter(lesson_id=lesson_id)
    page = Paginator(reports.select_related("attempt"), REPORTS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(report, library.lesson(report.lesson_id)) for report in page]
    return render(
        request, "studio/problems.html", {"page": page, "rows": rows, "resolved": resolved, "only": lesson_id}
    )


@studio_view
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets the report's state.")
def problem(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(ProblemReport, pk=pk)
    if request.method != "POST":
        lesson = current_library().lesson(report.lesson_id)
        return render(request, "studio/problem.html", {"report": report, "lesson": lesson})
    if "reopen" in request.POST:
        reopen_report(report)
        messages.success(request, _("The report is open again."))
    else:
        resolve_report(report, by=current_user(request), now=timezone.now())
        messages.success(request, _("The report is marked as resolved."))
    return redirect("studio_problems")
