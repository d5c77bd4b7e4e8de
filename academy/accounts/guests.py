"""Guests: learners with no account, who get a row when they first save something."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY, logout
from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.utils import timezone
from django.utils.crypto import salted_hmac

from academy.accounts.client_address import client_address
from academy.accounts.deletion import delete_users
from academy.accounts.models import User
from academy.accounts.time_zones import browser_time_zone
from academy.site import ratelimit

_FIRST_WRITES_OVERLAP = timedelta(minutes=2)


class TooManyGuestsError(Exception):
    """One network address has made more guests than a few classes would."""


def ensure_learner(request: HttpRequest) -> User:
    """The owner of what this request is about to save: the current user, or a new guest.

    The page's CSRF token stays valid.
    """
    if request.user.is_authenticated:
        adopt_browser_time_zone(request, request.user)
        return request.user
    if not ratelimit.allow(f"guests:{client_address(request)}", limit=settings.GUESTS_PER_HOUR, per_seconds=3600):
        raise TooManyGuestsError
    guest = _guest_for_browser(request)
    adopt_browser_time_zone(request, guest)
    start_session(request, guest)
    return guest


def start_session(request: HttpRequest, guest: User) -> None:
    # Django's login() would also rotate the CSRF token, and so break every form on the page that is open.
    session = request.session
    session.cycle_key()
    session[SESSION_KEY] = str(guest.pk)
    session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[HASH_SESSION_KEY] = guest.get_session_auth_hash()
    session.set_expiry(settings.GUEST_IDLE_DAYS * 24 * 3600)
    request.user = guest


def adopt_browser_time_zone(request: HttpRequest, user: User) -> None:
    """Take the browser's zone once. After that only the learner changes it, so travel never moves their days."""
    if not user.time_zone_known and (name := browser_time_zone(request)):
        user.time_zone, user.time_zone_known = name, True
        user.save(update_fields=["time_zone", "time_zone_known"])


def forget(request: HttpRequest, user: User) -> None:
    """Delete the current user with all their work, and leave the browser as a stranger's."""
    user.delete()
    logout(request)
    # The next guest's storage key derives from this token, and must not find the last one's drafts.
    rotate_token(request)


def idle_guests(*, days: int, now: datetime) -> QuerySet[User]:
    return User.objects.filter(is_guest=True, last_seen__lt=now - timedelta(days=days))


def prune_guests(*, days: int, now: datetime) -> int:
    return delete_users(idle_guests(days=days, now=now))


def _guest_for_browser(request: HttpRequest) -> User:
    # A draft and a Check can both leave before either brings a session back. They share the CSRF secret, so a key
    # made from it gives them one guest instead of two, of which the browser would keep only the last.
    if secret := request.META.get("CSRF_COOKIE"):
        key = salted_hmac("academy.accounts.guests", secret, algorithm="sha256").hexdigest()[:32]
        guest, _ = User.objects.get_or_create(
            storage_key=key, defaults={"is_guest": True, "password": make_password(None)}
        )
        if guest.is_guest and timezone.now() - guest.created_at < _FIRST_WRITES_OVERLAP:
            return guest
    return User.objects.create_guest()
