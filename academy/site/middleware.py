import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

Handler = Callable[[HttpRequest], HttpResponseBase]
_logger = logging.getLogger("academy.requests")


def log_requests(get_response: Handler) -> Handler:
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
