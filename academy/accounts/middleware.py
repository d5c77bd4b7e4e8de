"""What every page needs to know about its visitor, at no cost to those who have no session."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import trigger_client_event

from academy.accounts.guests import TooManyGuestsError, start_session
from academy.accounts.models import User
from academy.accounts.submissions import person_key
from academy.accounts.waiting import WAITING_COOKIE, waiting_guest
from academy.site.http import refusal

_LAST_SEEN_PRECISION = timedelta(hours=1)
_GUEST = "_hidden_guest"


def hidden_guest(request: HttpRequest) -> User | None:
    """The guest behind a request that `hide_guest` has made anonymous."""
    return getattr(request, _GUEST, None)


def hide_guest(request: HttpRequest) -> None:
    """Show a guest to allauth as a stranger, since it turns authenticated users away from sign-in and sign-up."""
    if request.user.is_authenticated and request.user.is_guest:
        setattr(request, _GUEST, User.objects.filter(pk=request.user.pk).first())
        request.user = AnonymousUser()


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
        message = _("Too many guests have started from your network. Sign in, or try again in an hour.")
        if request.get_preferred_type(["text/plain", "text/html"]) != "text/html":
            response = refusal(message, status=429)
        else:
            response = render(request, "account/too_many_guests.html", {"message": message}, status=429)
        response["Retry-After"] = "3600"
        return response


def _end_wait(request: HttpRequest) -> bool:
    """Give the browser back to its waiting guest if no account is signed in, and say whether nobody waits now."""
    guest = waiting_guest(request)
    if guest and not request.user.is_authenticated:
        start_session(request, guest)
    return guest is None or guest == request.user


def _note_visit(request: HttpRequest, user: User) -> None:
    now = timezone.now()
    new_day = timezone.localdate(now, user.zone) > timezone.localdate(user.last_seen, user.zone)
    if new_day or now - user.last_seen >= _LAST_SEEN_PRECISION:
        User.objects.filter(pk=user.pk).update(last_seen=now)
        # Renews the cookie, which is a guest's only key to their work.
        request.session.modified = True
