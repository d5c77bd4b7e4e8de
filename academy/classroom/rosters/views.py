"""Importing a roster into a cohort: the preview, and the import itself."""

from collections.abc import Sequence
from operator import attrgetter

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts import cohorts
from academy.accounts.models import Cohort
from academy.accounts.roles import current_user, role_required
from academy.accounts.submissions import once, stores_nothing
from academy.classroom.cohorts.tables import with_student_number
from academy.classroom.cohorts.views import cohort_or_404
from academy.classroom.rosters.columns import sheet_in
from academy.classroom.rosters.forms import ColumnsForm, RosterForm
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.tables import Column, Table, number
from academy.site import ratelimit

_ROWS_PER_HOUR = 20_000
_TEMPLATE = "classroom/rosters/import.html"


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@stores_nothing
def preview(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    return _render_preview(request, cohort_or_404(request, cohort_id), form)


@role_required("instructor")
@require_POST
@once
def confirm(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort = cohort_or_404(request, cohort_id)
    form = RosterForm(request.POST)
    if not form.is_valid() or (roster := _columns_form(request, form).roster()).errors:
        return _render_preview(request, cohort, form)
    try:
        return _import(request, cohort, roster.entries)
    except cohorts.CohortLimitError as error:
        messages.error(request, str(error))
        return _render_preview(request, cohort, form)


def _import(request: HttpRequest, cohort: Cohort, entries: Sequence[cohorts.Entry]) -> HttpResponseBase:
    allowance = f"rosters:{current_user(request).pk}"
    if not ratelimit.allow(allowance, limit=_ROWS_PER_HOUR, per_seconds=3600, cost=len(entries)):
        message = _("You can import %(most)s rows an hour. Wait a few minutes and import again.")
        raise cohorts.CohortLimitError(message % {"most": _ROWS_PER_HOUR})
    now = timezone.now()
    outcomes = [item.outcome for item in cohorts.import_roster(cohort, entries, now=now)]
    if added := outcomes.count("create") + outcomes.count("claim"):
        message = ngettext("%(count)s learner was added.", "%(count)s learners were added.", added)
        messages.success(request, message % {"count": added})
    if invited := outcomes.count("invite"):
        message = ngettext(
            "%(count)s learner already had an account, and is invited. Ask them to accept on their home page.",
            "%(count)s learners already had an account, and are invited. Ask them to accept on their home page.",
            invited,
        )
        messages.success(request, message % {"count": invited})
    if not added and not invited:
        messages.info(request, _("Every learner on this roster is already in the cohort, or invited to it."))
    emails = {entry.email for entry in entries}
    has_links = any(link.user.email in emails for link in cohorts.unused_links(cohort, now=now))
    return redirect("cohort_links" if has_links else "cohort", cohort.pk)


def _columns_form(request: HttpRequest, form: RosterForm) -> ColumnsForm:
    return ColumnsForm(request.POST, sheet_in(form.upload.text))


def _render_preview(request: HttpRequest, cohort: Cohort, form: RosterForm) -> HttpResponseBase:
    if not form.is_valid():
        return render(request, _TEMPLATE, {"cohort": cohort, "form": form})
    columns = _columns_form(request, form)
    roster = columns.roster()
    planned = [] if roster.errors else cohorts.plan_import(cohort, roster.entries, now=timezone.now())
    context = {
        "cohort": cohort,
        "roster": roster,
        "columns": columns,
        "chosen_sheet": form.upload.chosen_sheet,
        # The file's text, so that a bad row can be mended on the page.
        "form": RosterForm(initial={"text": form.upload.text}),
    }
    return page_or_export(request, _TEMPLATE, context, *([_preview_table(planned)] if planned else []))


def _preview_table(planned: list[cohorts.PlannedEntry]) -> Table[cohorts.PlannedEntry]:
    outcomes = {
        "create": (_("New account and link"), "success"),
        "claim": (_("Never signed in: gets a new link"), "success"),
        "invite": (_("Has an account: gets an invitation"), "info"),
        "invited": (_("Already invited"), ""),
        "enrolled": (_("Already in the cohort"), ""),
        "staff": (_("Staff: left out"), "warning"),
    }

    def name(item: cohorts.PlannedEntry) -> SafeString:
        html = cells.noted(item.entry.name or item.entry.email, item.entry.name and item.entry.email)
        return with_student_number(html, item.entry.student_number)

    columns: list[Column[cohorts.PlannedEntry]] = [
        Column(_("Name"), attrgetter("entry.name"), name),
        Column(_("Email"), attrgetter("entry.email"), on_screen=False),
        Column(
            _("What happens"), lambda item: outcomes[item.outcome][0], lambda item: cells.badge(*outcomes[item.outcome])
        ),
        number(_("Line"), attrgetter("entry.line")),
    ]
    if any(item.entry.student_number for item in planned):
        columns.append(Column(_("Student number"), attrgetter("entry.student_number"), on_screen=False))
    return Table("import", _("Learners"), columns, planned)
