"""The guest who waits in a browser while an account is signed in there, until someone claims or discards their work.

A cookie of its own names them. The account's session would not do: it may end as soon as the browser is closed.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from academy.accounts.models import User

WAITING_COOKIE = "waiting_guest"


def keep_waiting(response: HttpResponseBase, guest: User) -> None:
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
