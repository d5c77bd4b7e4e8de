"""What every page needs to know about its visitor, at no cost to those who have no session."""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext, ngettext
from django_htmx.http import trigger_client_event
from requests import RequestException

from academy.accounts.adapters import note_remember_choice
from academy.accounts.guests import WAITING_COOKIE, TooManyGuestsError, hide_guest, start_session, waiting_guest
from academy.accounts.models import User
from academy.accounts.roles import has_account, send_to_sign_in
from academy.accounts.submissions import person_key
from academy.site.http import HtmxRequest, is_navigating, refusal

logger = logging.getLogger(__name__)

# allauth lets these through when a provider cannot be reached, or its JSON is not of the shape that it expects.
_PROVIDER_FAULTS = (RequestException, KeyError, AttributeError, TypeError)
_LAST_SEEN_PRECISION = timedelta(hours=1)


class LearnerMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.page_prefixes = (*(f"/{code}/" for code, _name in settings.LANGUAGES), "/admin/")

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Reading the user adds "Vary: Cookie" and a query, which files and health checks must be spared.
        if not request.path_info.startswith(self.page_prefixes):
            return self.get_response(request)
        wait_is_over = WAITING_COOKIE in request.COOKIES and _end_wait(request)
        response = self._respond(request)
        # Signing in may have put the same guest back to wait.
        if wait_is_over and WAITING_COOKIE not in response.cookies:
            response.delete_cookie(WAITING_COOKIE, samesite="Lax")
        return response

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        if not request.user.is_authenticated:
            response = self.get_response(request)
            if getattr(request.user, "is_guest", False):
                trigger_client_event(response, "academy:guest", {"key": person_key(request)})
            return response
        _note_visit(request, request.user)
        with timezone.override(request.user.zone):
            response = self.get_response(request)
        # After signing out on a shared computer, Back must not bring a person's page out of the browser's cache.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_arguments: Any) -> None:
        if view.__module__.startswith("allauth."):
            hide_guest(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, TooManyGuestsError):
            return None
        seconds = math.ceil(3600 / max(settings.GUESTS_PER_HOUR, 1))
        message = ngettext(
            "Too many guests have started from your network. Sign in, or try again in a minute.",
            "Too many guests have started from your network. Sign in, or try again in %(minutes)s minutes.",
            minutes := math.ceil(seconds / 60),
        ) % {"minutes": minutes}
        if is_navigating(request):
            response = render(request, "account/too_many_guests.html", {"message": message}, status=429)
        else:
            response = refusal(message, status=429)
        response["Retry-After"] = seconds
        return response


class ProviderMiddleware(MiddlewareMixin):
    """Wraps the views of GitHub and OpenID Connect, which allauth routes by itself."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_arguments: Any) -> None:
        if request.method == "POST" and _is_provider_view(view):
            note_remember_choice(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        match = request.resolver_match
        if not (match and _is_provider_view(match.func) and isinstance(exception, _PROVIDER_FAULTS)):
            return None
        logger.error("The sign-in provider did not answer as it should", exc_info=exception)
        return render(request, "socialaccount/unavailable.html", status=503)


class RequireSignInMiddleware(MiddlewareMixin):
    """On a site that requires sign-in, closes every view but those marked `login_not_required`.

    Django's own `LoginRequiredMiddleware` would let guests in, since they are authenticated.
    """

    def process_view(self, request: HtmxRequest, view: Callable[..., Any], *_arguments: Any) -> HttpResponseBase | None:
        if not settings.REQUIRE_SIGN_IN or not getattr(view, "login_required", True) or has_account(request.user):
            return None
        if request.method == "POST" and not request.htmx and not is_navigating(request):
            return refusal(gettext("This needs an account. Sign in, and then try again."), status=403)
        return send_to_sign_in(request)


def _is_provider_view(view: Callable[..., Any]) -> bool:
    return view.__module__.startswith("allauth.socialaccount.providers.")


def _end_wait(request: HttpRequest) -> bool:
    """Give the browser back to its waiting guest if no account is signed in, and say whether nobody waits now."""
    guest = waiting_guest(request)
    if guest and not request.user.is_authenticated:
        with suppress(DatabaseError):  # While the disk is full they read as a stranger, and go on waiting.
            start_session(request, guest)
    return guest is None or guest == request.user


def _note_visit(request: HttpRequest, user: User) -> None:
    now = timezone.now()
    new_day = timezone.localdate(now, user.zone) > timezone.localdate(user.last_seen, user.zone)
    if new_day or now - user.last_seen >= _LAST_SEEN_PRECISION:
        with suppress(DatabaseError):  # Reading goes on while the disk is full.
            User.objects.filter(pk=user.pk).update(last_seen=now)
            # Renews the cookie, which is a guest's only key to their work.
            request.session.modified = True
