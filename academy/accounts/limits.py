"""How fast one person may write, on every route, and the reply to a write that passes a total."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from academy.accounts.submissions import person_key, rule_of
from academy.site import ratelimit
from academy.site.errors import error_response
from academy.site.quotas import QuotaError
from academy.site.requests import declared_length

WRITES_PER_MINUTE = 600
BYTES_PER_MINUTE = 10 * 1024 * 1024
# Room for the largest upload, twice.
BYTES_AT_ONCE = 2 * BYTES_PER_MINUTE


class LimitWritesMiddleware(MiddlewareMixin):
    """Limit every POST that may store something. Counted by person, since a whole class may share one address.

    A visitor who is nobody yet can only sign in, sign up or become a guest, and those are limited by address.
    """

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponseBase], _args: Any, _kwargs: Any
    ) -> HttpResponse | None:
        rule = rule_of(view)
        if request.method != "POST" or (rule and not rule.stores) or may_write(request):
            return None
        reason = _("That was too much in one minute, so it was not saved. Wait a moment and send it again.")
        response = error_response(request, HTTPStatus.TOO_MANY_REQUESTS, _("Wait a moment"), reason)
        response["Retry-After"] = "60"
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, QuotaError):
            title = _("There is no room for that")
            return error_response(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, title, str(exception))
        return None


def may_write(request: HttpRequest) -> bool:
    person, size = person_key(request), declared_length(request)
    return not person or (
        ratelimit.allow(f"writes:{person}", limit=WRITES_PER_MINUTE, per_seconds=60)
        and ratelimit.allow(f"bytes:{person}", limit=BYTES_PER_MINUTE, per_seconds=60, cost=size, burst=BYTES_AT_ONCE)
    )
