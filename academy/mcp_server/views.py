"""The /mcp endpoint: who is calling, and how often. The SDK does the rest."""

from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from academy.accounts.client_address import client_address
from academy.accounts.submissions import idempotent, person_key
from academy.accounts.tokens import holder_of
from academy.site import ratelimit
from academy.site.origin import origin_of

REQUESTS_PER_MINUTE = 300


@never_cache
@csrf_exempt  # No cookie is read: only a token names a learner.
@login_not_required
@require_POST  # The server keeps no session and opens no stream, so a client holds a thread only while it is answered.
@idempotent("The same code finds the attempt that it made, and a call names the hint that it opens.", if_stale=None)
def endpoint(request: HttpRequest) -> HttpResponse:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    holder = holder_of(secret.strip(), now=timezone.now()) if scheme.lower() == "bearer" else None
    if settings.REQUIRE_SIGN_IN and holder and holder.is_guest:
        holder, scheme = None, ""
    request.user = holder or AnonymousUser()
    if not ratelimit.allow(f"mcp:{caller_key(request)}", limit=REQUESTS_PER_MINUTE, per_seconds=60):
        reason = _("That was too many requests in one minute. Wait a moment and try again.")
        return _refusal(HTTPStatus.TOO_MANY_REQUESTS, "slow_down", reason, {"Retry-After": "5"})
    if settings.REQUIRE_SIGN_IN and not scheme:
        reason = _("This site needs an account’s token. Make one at %(url)s") % {"url": connect_url(request)}
        return _refusal(HTTPStatus.UNAUTHORIZED, "unauthorized", reason, {"WWW-Authenticate": "Bearer"})
    if scheme and not holder:
        reason = _("This token is unknown or revoked. Make another at %(url)s") % {"url": connect_url(request)}
        challenge = {"WWW-Authenticate": 'Bearer error="invalid_token"'}
        return _refusal(HTTPStatus.UNAUTHORIZED, "invalid_token", reason, challenge)
    # Imported here, because the SDK takes a second to load and most sites' visitors never need it.
    from academy.mcp_server.transport import answer

    return answer(request)


def caller_key(request: HttpRequest) -> str:
    """What a caller's limits are counted by. A client without a token has only its address."""
    return person_key(request) or client_address(request)


def connect_url(request: HttpRequest) -> str:
    return origin_of(request) + reverse("connect")


def _refusal(status: HTTPStatus, code: str, reason: str, headers: dict[str, str]) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": reason}, status=status, headers=headers)
