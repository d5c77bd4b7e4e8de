"""The editor's refusals, which its script shows in place of a result."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from academy.accounts.submissions import person_key
from academy.site import ratelimit
from academy.site.http import refusal

# Twice what pressing a button once a second comes to.
_PRESSES_PER_MINUTE = 120
_SECONDS_BEFORE_RETRY = 2


def too_fast(request: HttpRequest, action: str) -> bool:
    # Counted by browser, not by address: a whole class may share one address.
    visitor = person_key(request) or request.META.get("CSRF_COOKIE", "")
    return not ratelimit.allow(f"{action}:{visitor}", limit=_PRESSES_PER_MINUTE, per_seconds=60)


def slow_down() -> HttpResponse:
    return refusal(_("That was too many in one minute. Nothing was lost: wait a moment and try again."), status=429)


def try_again_soon(response: HttpResponse) -> HttpResponse:
    """Mark the reply to a job that the sandbox's queue had no room for."""
    response["Retry-After"] = _SECONDS_BEFORE_RETRY
    return response


def busy() -> HttpResponse:
    return try_again_soon(refusal(_("The server is busy. Nothing was lost: try again in a few seconds."), status=503))


def session_changed(_request: HttpRequest, **_route: Any) -> HttpResponse:
    return refusal(_("Your session has ended or changed. Your code is kept."), status=409)


def broken_exercise() -> HttpResponse:
    return refusal(_("This exercise has a fault of ours. Your code is kept: try again later."), status=503)
