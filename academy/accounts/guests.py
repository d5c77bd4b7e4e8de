"""Guests: learners with no account, who get a row when they first save something."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY, logout
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import rotate_token
from django.utils import timezone
from django.utils.crypto import salted_hmac

from academy.accounts.client_address import client_address
from academy.accounts.deletion import delete_users
from academy.accounts.models import User
from academy.accounts.time_zones import browser_time_zone
from academy.site import ratelimit

WAITING_COOKIE = "waiting_guest"
_HIDDEN = "_hidden_guest"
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
    allowance, rate = f"guests:{client_address(request)}", settings.GUESTS_PER_HOUR
    if not ratelimit.allow(allowance, limit=rate, per_seconds=3600, burst=min(rate, settings.GUESTS_AT_ONCE)):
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


def hidden_guest(request: HttpRequest) -> User | None:
    """The guest behind a request that `hide_guest` has made anonymous."""
    return getattr(request, _HIDDEN, None)


def hide_guest(request: HttpRequest) -> None:
    """Show a guest to allauth as a stranger, since it turns authenticated users away from sign-in and sign-up."""
    if request.user.is_authenticated and request.user.is_guest:
        setattr(request, _HIDDEN, User.objects.filter(pk=request.user.pk).first())
        request.user = AnonymousUser()


def keep_waiting(response: HttpResponseBase, guest: User) -> None:
    """Remember the guest while an account is signed in here, until someone claims or discards their work.

    A cookie of its own names them. The account's session would not do: it may end as soon as the browser is closed.
    """
    response.set_signed_cookie(
        WAITING_COOKIE,
        guest.storage_key,
        max_age=timedelta(days=settings.GUEST_IDLE_DAYS),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def waiting_guest(request: HttpRequest) -> User | None:
    key = request.get_signed_cookie(WAITING_COOKIE, None, max_age=timedelta(days=settings.GUEST_IDLE_DAYS))
    return User.objects.filter(storage_key=key, is_guest=True).first() if key else None


def forget(request: HttpRequest, user: User) -> None:
    """Delete the current user with all their work, and leave the browser as a stranger's."""
    # Not a guest who has signed up in another tab in the meantime.
    delete_users(User.objects.filter(pk=user.pk, is_guest=user.is_guest))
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
