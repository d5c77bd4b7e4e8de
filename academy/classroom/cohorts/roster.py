"""Who is in a cohort: importing a roster, sign-in links, and removing a learner."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from academy.accounts import cohorts, links
from academy.accounts.models import Cohort
from academy.accounts.roles import role_required
from academy.accounts.rosters import parse_roster
from academy.classroom.cohorts.forms import RosterForm
from academy.classroom.cohorts.lookup import cohort_or_404
from academy.classroom.cohorts.slips import slip_for
from academy.classroom.cohorts.tables import import_table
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


@never_cache
@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
def print_links(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort, now = cohort_or_404(request, cohort_id), timezone.now()
    if request.method == "POST":
        cohorts.renew_links(cohort, now=now)
        messages.success(request, _("Every learner who can have a link and has never signed in now has one."))
        return redirect("cohort_links", cohort.pk)
    unused = cohorts.unused_links(cohort, now=now)
    if only := request.GET.get("learner"):
        unused = [link for link in unused if str(link.user_id) == only]
    context = {"cohort": cohort, "slips": [slip_for(request, link) for link in unused], "only": only}
    return render(request, "classroom/cohorts/links.html", context)


@role_required("instructor")
@require_POST
def reset_password(request: HttpRequest, cohort_id: int, user_id: int) -> HttpResponse:
    enrolment = get_object_or_404(cohort_or_404(request, cohort_id).enrolments, user__pk=user_id)
    if not cohorts.may_reset_password(enrolment):
        raise PermissionDenied
    links.issue_link(enrolment.user, now=timezone.now(), enrolment=enrolment)
    return redirect(reverse("cohort_links", args=[cohort_id], query={"learner": user_id}))


@role_required("instructor")
@require_POST
def remove(request: HttpRequest, cohort_id: int, user_id: int) -> HttpResponse:
    cohort_or_404(request, cohort_id).enrolments.filter(user__pk=user_id).delete()
    messages.success(request, _("The learner has left the cohort, and keeps their account and their progress."))
    return redirect("cohort", cohort_id)


def _render_preview(request: HttpRequest, cohort: Cohort, form: RosterForm) -> HttpResponseBase:
    if not form.is_valid():
        return render(request, "classroom/cohorts/import.html", {"cohort": cohort, "form": form})
    roster = parse_roster(form.roster_text)
    tables = [] if roster.errors else [import_table(cohorts.plan_import(cohort, roster.entries))]
    # The file's text, so that a bad row can be mended on the page.
    context = {"cohort": cohort, "roster": roster, "form": RosterForm(initial={"text": form.roster_text})}
    return page_or_export(request, "classroom/cohorts/import.html", context, *tables)
