"""The routes that a platform calls. Browsers send them none of this site's cookies, so they must not touch the session.

A new session or CSRF cookie would replace the one that the browser has held back, and with it a guest's work.
"""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import wraps

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from academy.accounts.assignments import title_of
from academy.accounts.client_address import client_address
from academy.accounts.submissions import idempotent, stores_nothing
from academy.classroom.lms import CHOOSING, protocol
from academy.classroom.lms.claims import TICKET_LIFE, Launch, launch_in
from academy.classroom.lms.courses import connect_course, follow_link, link_parameters
from academy.classroom.lms.forms import ChoiceForm, CodeForm
from academy.content.library import current_library
from academy.site import ratelimit
from academy.site.quotas import QuotaError

logger = logging.getLogger(__name__)

TICKET_COOKIE = "lms_launch"

_View = Callable[[HttpRequest], HttpResponseBase]


def _for_platforms(view: _View) -> _View:
    """Let any site frame the view and post to it. A signed launch, or our ticket of one, stands in for CSRF's token."""

    @login_not_required
    @csrf_exempt
    @never_cache
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None, "form-action": None})
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        if not ratelimit.allow(f"lti:{client_address(request)}", limit=600, per_seconds=60, burst=3000):
            return _refusal(_("Too many launches have come from your network. Try again in a minute."), status=429)
        try:
            return view(request)
        except QuotaError as error:
            return _refusal(str(error), status=413)

    return guarded


@login_not_required
@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(protocol.public_keys())


@require_http_methods(["GET", "POST"])
@stores_nothing
@_for_platforms
def login(request: HttpRequest) -> HttpResponse:
    asked = request.POST or request.GET
    is_framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    if is_framed and not asked.get("target_link_uri", "").endswith(CHOOSING):
        return _page("new_window", url=reverse("lti_login", query=asked))
    try:
        return protocol.begin_login(request)
    except protocol.FAULTS as error:
        return _not_accepted(error)


@require_POST
@idempotent("A launch is accepted once, and its link is noted once.", if_stale=None)
@_for_platforms
def launch(request: HttpRequest) -> HttpResponse:
    try:
        verified = protocol.verify_launch(request)
    except protocol.FAULTS as error:
        return _not_accepted(error)
    if verified.is_teacher:
        return _teacher_step(request, verified, timezone.now())
    if verified.is_choosing or not verified.is_learner:
        return _refusal(_("Your role in that course does not open this link."), status=403)
    # The next request is an ordinary GET, which brings the session's cookie.
    response = redirect("lms_arrive")
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(TICKET_COOKIE, verified.ticket(), TICKET_LIFE, secure=secure, httponly=True, samesite="Lax")
    return response


@require_POST
@idempotent("A course is connected once, and assigned once.", if_stale=None)
@_for_platforms
def choose(request: HttpRequest) -> HttpResponse:
    verified = launch_in(request.POST.get("ticket", ""))
    if verified is None or not verified.is_teacher:
        return _refusal(_("This page has expired. Open the link in your course again."))
    return _teacher_step(request, verified, timezone.now())


def _teacher_step(request: HttpRequest, launch: Launch, now: datetime) -> HttpResponse:
    """Connect the course if it is new, and then choose what a link opens, or follow one."""
    course = launch.lms_course()
    if course is None:
        code = CodeForm(request.POST if "code" in request.POST else None)
        if not code.is_valid():
            return _page("connect_course", launch=launch, form=code)
        course = connect_course(launch, code.cohort)
    if not launch.is_choosing:
        follow_link(course, launch, now=now)
        return redirect("cohort_lms", course.cohort_id)
    choice = ChoiceForm(course.cohort, request.POST if "work" in request.POST else None)
    if not choice.is_valid():
        return _page("choose", launch=launch, form=choice, cohort=course.cohort)
    assignment = choice.save()
    title, custom = title_of(assignment, current_library()), link_parameters(assignment)
    token = protocol.sign_link(launch, url=protocol.launch_url(request), title=title, custom=custom)
    return _page("return", launch=launch, token=token, title=title)


def _not_accepted(error: Exception) -> HttpResponse:
    logger.warning("An LTI launch was refused: %s", error)
    reason = _("This launch was not accepted. It may be old or used: open the link in your course again.")
    return _refusal(reason, detail=str(error)[:300])


def _refusal(reason: str, *, detail: str = "", status: int = 400) -> HttpResponse:
    return _page("refused", reason=reason, detail=detail, status=status)


def _page(name: str, *, status: int = 200, **context: object) -> HttpResponse:
    """Rendered without the request, so that nothing in it can start a session."""
    return HttpResponse(render_to_string(f"classroom/lms/{name}.html", context), status=status)
