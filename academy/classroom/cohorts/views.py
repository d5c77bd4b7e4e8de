"""An instructor's cohorts: their settings, assignments, learners and sign-in links."""

import json

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from academy.accounts import cohorts, links
from academy.accounts.models import Cohort, Platform
from academy.accounts.roles import cohorts_visible_to, current_user, is_admin, role_required
from academy.accounts.submissions import idempotent, once
from academy.classroom.assignments.forms import AssignCourseForm
from academy.classroom.cohorts.forms import AdminCohortForm, CohortForm, NewCohortForm
from academy.classroom.cohorts.tables import cohort_table, invitation_table, roster_table
from academy.content.library import current_library
from academy.reports.exports import page_or_export
from academy.site.origin import origin_of


def cohort_or_404(request: HttpRequest, cohort_id: int) -> Cohort:
    """Another instructor's cohort looks the same as one that does not exist."""
    return get_object_or_404(cohorts_visible_to(request.user), pk=cohort_id)


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@once
def cohort_list(request: HttpRequest) -> HttpResponseBase:
    user = current_user(request)
    form = NewCohortForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("cohort", cohorts.create_cohort(user, form.cleaned_data["name"], now=timezone.now()).pk)
        except cohorts.CohortLimitError as error:
            form.add_error(None, str(error))
    visible = cohorts_visible_to(user)
    context = {"form": form, "cohorts": visible}
    return page_or_export(request, "classroom/cohorts/list.html", context, cohort_table(visible))


@role_required("instructor")
@require_safe
def cohort_detail(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort = cohort_or_404(request, cohort_id)
    return _render_cohort(request, cohort, AssignCourseForm(cohort))


@role_required("instructor")
@require_POST
@idempotent("A course is assigned once, and the form names the due dates that it showed.")
def assign(request: HttpRequest, cohort_id: int) -> HttpResponseBase:
    cohort = cohort_or_404(request, cohort_id)
    form = AssignCourseForm(cohort, request.POST)
    if not form.is_valid():
        return _render_cohort(request, cohort, form)
    if "choose" in request.POST:
        course_id, due_on = form.cleaned_data["course_id"], form.cleaned_data["due_on"]
        return redirect(reverse("cohort_new_assignment", args=[cohort.pk, course_id], query={"due_on": due_on or ""}))
    form.save()
    messages.success(request, _("The course is assigned. Learners see it on their home page."))
    return redirect("cohort", cohort.pk)


@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets values, through an EditForm.")
def edit(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort = cohort_or_404(request, cohort_id)
    form_class = AdminCohortForm if is_admin(request.user) else CohortForm
    form = form_class(cohort, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "classroom/cohorts/settings.html", {"cohort": cohort, "form": form})
    form.save()
    messages.success(request, _("The cohort’s settings have been saved."))
    return redirect("cohort", cohort.pk)


@role_required("instructor")
@require_POST
@once
def replace_code(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohorts.replace_join_code(cohort_or_404(request, cohort_id))
    messages.success(request, _("The old code and link no longer work."))
    return redirect("cohort", cohort_id)


@role_required("instructor")
@require_POST
@once
def delete(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort_or_404(request, cohort_id).delete()
    messages.success(request, _("The cohort is deleted. Its learners keep their accounts and their progress."))
    return redirect("cohorts")


@never_cache
@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@once
def print_links(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort, now = cohort_or_404(request, cohort_id), timezone.now()
    if request.method == "POST":
        if made := cohorts.renew_links(cohort, now=now):
            message = ngettext("%(count)s new link was made.", "%(count)s new links were made.", made)
            messages.success(request, message % {"count": made})
        else:
            messages.info(request, _("No link needed replacing."))
        return redirect("cohort_links", cohort.pk)
    unused = cohorts.unused_links(cohort, now=now)
    if only := request.GET.get("learner"):
        unused = [link for link in unused if str(link.user_id) == only]
    context = {"cohort": cohort, "links": [(link, links.url_of(request, link)) for link in unused], "only": only}
    return render(request, "classroom/cohorts/links.html", context)


@role_required("instructor")
@require_POST
@once
def reset_password(request: HttpRequest, cohort_id: int, user_id: int) -> HttpResponse:
    enrolment = get_object_or_404(cohort_or_404(request, cohort_id).enrolments, user__pk=user_id)
    if not cohorts.may_reset_password(enrolment):
        raise PermissionDenied
    links.issue_link(enrolment.user, now=timezone.now(), enrolment=enrolment)
    return redirect(reverse("cohort_links", args=[cohort_id], query={"learner": user_id}))


@role_required("instructor")
@require_POST
@once
def remove(request: HttpRequest, cohort_id: int, user_id: int) -> HttpResponse:
    cohorts.leave(cohort_or_404(request, cohort_id), user_id, now=timezone.now())
    messages.success(request, _("The learner has left the cohort, and keeps their account and their progress."))
    return redirect("cohort", cohort_id)


@role_required("instructor")
@require_POST
@once
def withdraw_invitation(request: HttpRequest, cohort_id: int, invitation_id: int) -> HttpResponse:
    withdrawn, _counts = cohort_or_404(request, cohort_id).invitations.filter(pk=invitation_id).delete()
    if withdrawn:
        messages.success(request, _("The invitation is withdrawn."))
    else:
        messages.info(request, _("That invitation had already been answered or withdrawn."))
    return redirect("cohort", cohort_id)


def _render_cohort(request: HttpRequest, cohort: Cohort, form: AssignCourseForm) -> HttpResponseBase:
    library = current_library()
    context = {
        "cohort": cohort,
        "form": form,
        "join_url": origin_of(request) + reverse("join_cohort", args=[cohort.printed_code]),
        "assignments": [
            (item, library.course(item.course_id), not all(map(library.listed, item.lessons)))
            for item in cohort.assignments.all()
        ],
        "dates_shown": json.dumps(form.stored_dates),
        "has_lms": Platform.objects.exists(),
        "size": cohort.enrolments.count(),
        "invited": cohort.invitations.count(),
    }
    tables = roster_table(request, cohort), invitation_table(request, cohort)
    return page_or_export(request, "classroom/cohorts/detail.html", context, *tables)
