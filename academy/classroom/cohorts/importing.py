"""Importing a roster into a cohort: the preview, and the import itself."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts import cohorts, spreadsheets
from academy.accounts.models import Cohort
from academy.accounts.roles import current_user, role_required
from academy.accounts.rosters import parse_roster
from academy.accounts.submissions import once, stores_nothing
from academy.classroom.cohorts.tables import import_table
from academy.classroom.cohorts.views import cohort_or_404
from academy.reports.exports import page_or_export
from academy.site import ratelimit

_MAX_ROSTER_KB = 500
_ROWS_PER_HOUR = 20_000


class RosterForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("A CSV or text file"),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,text/*"}),
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste the rows"),
        required=False,
        # Blank lines at the top count towards the line that an error names.
        strip=False,
        max_length=_MAX_ROSTER_KB * 1000,
        widget=forms.Textarea(attrs={"rows": 8, "spellcheck": "false", "wrap": "off"}),
    )

    def clean_file(self) -> str | None:
        upload = self.cleaned_data["file"]
        if upload is None:
            return None
        if upload.size > _MAX_ROSTER_KB * 1000:
            message = _("This file is over %(size)s KB. Keep only the name and email columns, or split it.")
            raise forms.ValidationError(message, params={"size": _MAX_ROSTER_KB})
        try:
            return spreadsheets.decode(upload.read())
        except spreadsheets.UnreadableFileError as error:
            raise forms.ValidationError(str(error)) from error

    @property
    def roster_text(self) -> str:
        uploaded: str | None = self.cleaned_data["file"]
        return self.cleaned_data["text"] if uploaded is None else uploaded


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
    if not form.is_valid() or (roster := parse_roster(form.roster_text)).errors:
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


def _render_preview(request: HttpRequest, cohort: Cohort, form: RosterForm) -> HttpResponseBase:
    if not form.is_valid():
        return render(request, "classroom/cohorts/import.html", {"cohort": cohort, "form": form})
    roster = parse_roster(form.roster_text)
    tables = [] if roster.errors else [import_table(cohorts.plan_import(cohort, roster.entries, now=timezone.now()))]
    # The file's text, so that a bad row can be mended on the page.
    context = {"cohort": cohort, "roster": roster, "form": RosterForm(initial={"text": form.roster_text})}
    return page_or_export(request, "classroom/cohorts/import.html", context, *tables)
