import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from academy.site.health import healthz

_Handler = Callable[[HttpRequest], HttpResponseBase]
_logger = logging.getLogger("academy.requests")


def answer_health_checks(get_response: _Handler) -> _Handler:
    """Comes first, because a load balancer asks over plain HTTP and by a name that the site does not know."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return healthz(request) if request.path_info in ("/healthz", "/healthz/") else get_response(request)

    return middleware


def log_requests(get_response: _Handler) -> _Handler:
    if not settings.LOG_REQUESTS:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        ms = round((time.perf_counter() - started) * 1000, 1)
        _logger.info("Served", extra={"request": request, "status_code": response.status_code, "ms": ms})
        return response

    return middleware


class CompressPagesMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # gzip would hold back a tutor's reply until it had a block's worth, and files are compressed beforehand.
        return response if response.streaming else super().process_response(request, response)
