"""/healthz: whether this node can serve pages and Checks."""

import logging
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from academy.content.library import current_library
from academy.sandbox.shared import shared_pool
from academy.site.errors import disk_failed_just_now
from academy.site.middleware import Handler

_PROBE_BYTES = 256 * 1024
_logger = logging.getLogger(__name__)


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        return cursor.fetchone() is not None


def cache_answers() -> bool:
    cache.set("healthz", True, 60)
    return bool(cache.get("healthz")) and not getattr(cache, "is_local", False)


def _disk_has_room() -> bool:
    folders = {settings.DATA_DIR}
    if connection.vendor == "sqlite":
        folders.add(Path(connection.settings_dict["NAME"]).parent)
    # Free space says nothing of quotas, or of a disk that has become read-only.
    for folder in folders:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(_PROBE_BYTES))
    return not disk_failed_just_now()


def _has_lessons() -> bool:
    return bool(current_library().lessons)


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
    probes = {"database": _database_answers, "cache": cache_answers, "sandbox": _sandbox_answers}
    parts = {part: _state_of(part, probe) for part, probe in probes.items()}
    # These are named only when they are down, for monitors that compare the whole reply.
    for part, probe in {"disk": _disk_has_room, "lessons": _has_lessons}.items():
        if _state_of(part, probe) == "down":
            parts[part] = "down"
    down = {part for part, state in parts.items() if state == "down"}
    # Pages work without Redis and the graders. Were a node to fail for them, a balancer would drop every node at once.
    dispensable = {"cache", "sandbox"} if settings.GRADER_URL else {"cache"}
    status = "down" if down - dispensable else "degraded" if down else "ok"
    return JsonResponse({"status": status, **parts}, status=503 if status == "down" else 200)


def answer_health_checks(get_response: Handler) -> Handler:
    """Comes first, because a load balancer asks over plain HTTP and by a name that the site does not know."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return healthz(request) if request.path_info in ("/healthz", "/healthz/") else get_response(request)

    return middleware
