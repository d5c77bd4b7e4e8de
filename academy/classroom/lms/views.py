"""The site's own pages about an LMS: where a learner arrives, and a cohort's connections."""

from datetime import datetime
from typing import Any

from allauth.account.utils import perform_login
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from academy.accounts import cohorts
from academy.accounts.guests import hide_guest
from academy.accounts.models import Cohort, LmsCourse, User
from academy.accounts.roles import role_required
from academy.accounts.submissions import idempotent
from academy.classroom.cohorts.views import cohort_or_404
from academy.classroom.lms import learners
from academy.classroom.lms.claims import Launch, launch_in
from academy.classroom.lms.courses import connection_code, follow_link
from academy.classroom.lms.launches import TICKET_COOKIE
from academy.classroom.lms.scores import parcels_of, retry_now

_FAILURES_SHOWN = 20


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
@idempotent("A learner of a platform has one account, and one place in the cohort.", if_stale=None)
def arrive(request: HttpRequest) -> HttpResponse:
    launch = launch_in(request.COOKIES.get(TICKET_COOKIE, ""))
    if launch is None or not launch.is_learner:
        messages.info(request, _("To come in through your course, open its link again."))
        return redirect("catalog")
    course = launch.lms_course()
    if course is None:
        return _stopped(request, _("Your teacher has not connected this course yet. Ask them to open the same link."))
    hide_guest(request)
    visitor = request.user if isinstance(request.user, User) else None
    # The form names the learner that it asked about, since another launch may have replaced the ticket.
    if request.POST.get("subject") == launch.subject:
        is_offered = visitor and request.POST.get("account") == visitor.storage_key
        user: User | None = learners.connect_account(launch, visitor if is_offered else None)
    else:
        user = learners.obvious_account(launch, request.user)
    if user is None:
        context = {"launch": launch, "course": course, "may_connect": learners.may_connect(launch, request.user)}
        return render(request, "classroom/lms/connect_account.html", context)
    if not user.is_active or (user.has_role and user != visitor):
        return _stopped(request, _("An LMS cannot open an account that is switched off, or one of this site’s staff."))
    try:
        next_url = _enrol(launch, course, user, timezone.now())
    except cohorts.CohortLimitError as error:
        return _stopped(request, str(error))
    response = redirect(next_url) if user == visitor else perform_login(request, user, "none", next_url)
    response.delete_cookie(TICKET_COOKIE, samesite="Lax")
    return response


@never_cache
@role_required("instructor")
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It deletes a connection by its key, or makes its marks due.")
def connections(request: HttpRequest, cohort_id: int) -> HttpResponse:
    cohort, now = cohort_or_404(request, cohort_id), timezone.now()
    courses = cohort.lms_courses.select_related("platform").order_by("pk")
    if request.method != "POST":
        states = [_state_of(course, now) for course in courses]
        context = {"cohort": cohort, "code": connection_code(cohort), "states": states, "absent": _absent(cohort)}
        return render(request, "classroom/lms/connections.html", context)
    for course in courses:
        if request.POST.get("retry") == str(course.pk):
            retry_now(course, now=now)
            messages.success(request, _("The marks that are waiting will be sent within a minute."))
        elif request.POST.get("disconnect") == str(course.pk):
            course.delete()
            messages.success(request, _("The course is disconnected. Its learners stay in the cohort."))
    return redirect("cohort_lms", cohort.pk)


def _enrol(launch: Launch, course: LmsCourse, user: User, now: datetime) -> str:
    """Enrol the learner, and give the address of what their link opens."""
    assignment = follow_link(course, launch, now=now)
    listed = {"name": launch.name, "email": launch.email, "student_number": launch.student_number}
    cohorts.join_from_lms(course.cohort, user, **listed)
    return reverse("my_marks", args=[course.cohort_id], fragment=f"assignment-{assignment.pk}" if assignment else None)


def _stopped(request: HttpRequest, reason: str) -> HttpResponse:
    response = render(request, "classroom/lms/refused.html", {"reason": reason}, status=403)
    response.delete_cookie(TICKET_COOKIE, samesite="Lax")
    return response


def _state_of(course: LmsCourse, now: datetime) -> dict[str, Any]:
    parcels = list(parcels_of(course, now=now))
    waiting = [parcel for parcel in parcels if parcel.is_waiting]
    return {
        "course": course,
        "activities": course.activities.select_related("assignment").order_by("pk"),
        "delivered": sum(bool(parcel.score) and not parcel.is_waiting for parcel in parcels),
        "waiting": len(waiting),
        "failed": [parcel for parcel in waiting if parcel.delivery.failures][:_FAILURES_SHOWN],
    }


def _absent(cohort: Cohort) -> int:
    """How many learners no connected platform has sent here, so that their marks have nowhere to go."""
    platforms = cohort.lms_courses.values("platform")
    return cohort.enrolments.exclude(user__lms_accounts__platform__in=platforms).count()
