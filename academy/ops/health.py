"""/healthz: whether this node can serve pages and Checks."""

import logging
from collections.abc import Callable

from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.sandbox.shared import shared_pool
from academy.site.middleware import Handler

_logger = logging.getLogger(__name__)


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        return cursor.fetchone() is not None


def _cache_answers() -> bool:
    cache.set("healthz", True, 60)
    return bool(cache.get("healthz"))


def _sandbox_answers() -> bool:
    return shared_pool().healthy()


def _state_of(part: str, probe: Callable[[], bool]) -> str:
    try:
        return "ok" if probe() else "down"
    except Exception as error:  # Each driver has errors of its own, and all of them mean the same here.
        _logger.warning("The %s is down: %s", part, error)
        return "down"


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    probes = {"database": _database_answers, "cache": _cache_answers, "sandbox": _sandbox_answers}
    parts = {part: _state_of(part, probe) for part, probe in probes.items()}
    healthy = "down" not in parts.values()
    return JsonResponse({"status": "ok" if healthy else "down", **parts}, status=200 if healthy else 503)


def answer_health_checks(get_response: Handler) -> Handler:
    """Comes first, because a load balancer asks over plain HTTP and by a name that the site does not know."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return healthz(request) if request.path_info in ("/healthz", "/healthz/") else get_response(request)

    return middleware
