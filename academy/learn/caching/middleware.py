"""Answers a request for a page that is already rendered, before sessions, URL resolving and templates.

A page made without a session is shared by every visitor who has none. Any other is kept for its own session alone.
"""

import re
import secrets
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from academy.accounts.waiting import WAITING_COOKIE
from academy.learn.caching.editions import Editions
from academy.learn.caching.reads import Recording, recorded, unchanged
from academy.learn.caching.stencil import TOKEN_LENGTH, Stencil
from academy.learn.caching.store import PageStore, StoredPage
from academy.learn.compression import accepts_gzip

View = TypeVar("View", bound=Callable[..., HttpResponse])

# Tells the service worker that a page is nobody's, and may be kept for reading offline.
SHARED_HEADER = "X-Shared-Page"

# Lives return and days end with no write, so a person's page also goes stale with the clock.
_PERSONAL_SECONDS = 30
_PATHS = re.compile(r"/\w\w/(?:courses/(?P<course>[^/]+)/(?:(?P<lesson>[^/]+)/)?)?")
_CSRF_SECRET = re.compile(rf"[A-Za-z0-9]{{{TOKEN_LENGTH}}}")

# Apart, so that a crowd of learners cannot push out the pages that everyone shares.
_shared = PageStore(max_bytes=16 << 20)
_personal = PageStore(max_bytes=16 << 20)
_editions = Editions()


def reusable(view: View) -> View:
    """Declare that a page is made only from its path, the lessons, the database and the time of day."""
    view.reusable = True  # type: ignore[attr-defined]
    return view


@receiver(setting_changed)
def forget_pages(**_details: Any) -> None:
    _shared.clear()
    _personal.clear()
    _editions.forget()


class PageCacheMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        route = _PATHS.fullmatch(request.path_info)
        if route is None or not _may_reuse(request):
            return self.get_response(request)
        session = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        store = _shared if session is None else _personal
        key = (request.scheme, request.get_host(), request.path, session)
        edition = (
            _editions.of(route["course"], route["lesson"]),
            session is not None and time.time() // _PERSONAL_SECONDS,
        )
        page = store.get(key)
        if page is None or page.edition != edition or not unchanged(page.reads):
            with recorded() as recording:
                response = self.get_response(request)
            if not (isinstance(response, HttpResponse) and _may_keep(request, response, recording)):
                return response
            page = _stored(request, response, edition, recording, shared=session is None)
            store.put(key, page)
        return _respond(request, page)


def _may_reuse(request: HttpRequest) -> bool:
    return (
        request.method == "GET"
        and not request.META.get("QUERY_STRING")
        and CookieStorage.cookie_name not in request.COOKIES
        and WAITING_COOKIE not in request.COOKIES
        # While developing, an edited template must show at once.
        and not settings.DEBUG
    )


def _may_keep(request: HttpRequest, response: HttpResponse, recording: Recording) -> bool:
    return (
        response.status_code == 200
        and getattr(request.resolver_match and request.resolver_match.func, "reusable", False)
        and not recording.wrote
        and set(response.cookies) <= {settings.CSRF_COOKIE_NAME}
        and "Content-Encoding" not in response
        # A nonce that is used twice protects nothing.
        and "'nonce-" not in response.get("Content-Security-Policy", "")
    )


def _stored(
    request: HttpRequest, response: HttpResponse, edition: Hashable, recording: Recording, *, shared: bool
) -> StoredPage:
    headers = {name: value for name, value in response.items() if name != "Content-Length"}
    headers |= {"Vary": "Cookie, Accept-Encoding", "Cache-Control": "private, no-cache" if shared else "no-store"}
    if shared:
        headers[SHARED_HEADER] = "1"
    return StoredPage(Stencil(response.content), headers, request.resolver_match, edition, tuple(recording.reads))


def _respond(request: HttpRequest, page: StoredPage) -> HttpResponse:
    request.resolver_match = page.route
    secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    has_secret = _CSRF_SECRET.fullmatch(secret) is not None
    if not has_secret:
        secret = secrets.token_hex(TOKEN_LENGTH // 2)
    # Django takes the secret itself as a token. Masking it only guards against compression, which it is kept out of.
    gzipped = accepts_gzip(request)
    body = (page.stencil.fill_gzipped if gzipped else page.stencil.fill)(secret.encode())
    response = HttpResponse(body, headers=page.headers)
    response["Content-Length"] = len(body)
    if gzipped:
        response["Content-Encoding"] = "gzip"
    if page.stencil.has_holes and not has_secret:
        response.set_cookie(
            settings.CSRF_COOKIE_NAME,
            secret,
            max_age=settings.CSRF_COOKIE_AGE,
            domain=settings.CSRF_COOKIE_DOMAIN,
            path=settings.CSRF_COOKIE_PATH,
            secure=settings.CSRF_COOKIE_SECURE,
            httponly=settings.CSRF_COOKIE_HTTPONLY,
            samesite=settings.CSRF_COOKIE_SAMESITE,
        )
    return response
