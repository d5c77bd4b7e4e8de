"""Importing a roster into a cohort: the preview, and the import itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts import cohorts
from academy.accounts.models import Cohort
from academy.accounts.roles import role_required
from academy.accounts.rosters import parse_roster
from academy.classroom.cohorts.forms import RosterForm
from academy.classroom.cohorts.tables import import_table
from academy.classroom.cohorts.views import cohort_or_404
from academy.reports.exports import page_or_export


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    return _render_preview(request, cohort_or_404(request, cohort_id), form)


@role_required("instructor")
@require_POST
def confirm(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort = cohort_or_404(request, cohort_id)
    form = RosterForm(request.POST)
    if not form.is_valid() or (roster := parse_roster(form.roster_text)).errors:
        return _render_preview(request, cohort, form)
    outcomes = [item.outcome for item in cohorts.import_roster(cohort, roster.entries, now=timezone.now())]
    added = outcomes.count("create") + outcomes.count("add")
    message = ngettext("%(count)s learner was added.", "%(count)s learners were added.", added)
    messages.success(request, message % {"count": added})
    return redirect("cohort_links" if "create" in outcomes else "cohort", cohort.pk)


def _render_preview(request: HttpRequest, cohort: Cohort, form: RosterForm) -> HttpResponseBase:
    if not form.is_valid():
        return render(request, "classroom/cohorts/import.html", {"cohort": cohort, "form": form})
    roster = parse_roster(form.roster_text)
    tables = [] if roster.errors else [import_table(cohorts.plan_import(cohort, roster.entries))]
    # The file's text, so that a bad row can be mended on the page.
    context = {"cohort": cohort, "roster": roster, "form": RosterForm(initial={"text": form.roster_text})}
    return page_or_export(request, "classroom/cohorts/import.html", context, *tables)
