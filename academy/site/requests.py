"""Refuses a request that did not arrive whole or cannot be decoded, before any view sees it."""

import codecs
import threading
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponseBase
from django.http.multipartparser import MultiPartParserError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from academy.site.errors import Outage, error_response, outage_response
from academy.site.middleware import Handler

_CHARSETS = ("utf-8", "ascii", "iso8859-1")


@dataclass
class Delivery:
    """What `academy serve` knows about a request's connection. Other servers, and the test client, tell nothing."""

    # Why the body was not read to its end.
    fault: HTTPStatus | None = None
    gone: threading.Event = field(default_factory=threading.Event)


def client_has_gone(request: HttpRequest) -> bool:
    """Whether the sender has closed the connection, so that nobody will read the reply. Any thread may ask."""
    delivery: Delivery | None = getattr(request, "delivery", None)
    return delivery is not None and delivery.gone.is_set()


def body_limit(request: HttpRequest) -> int:
    has_files = request.content_type == "multipart/form-data"
    limit: int = settings.MAX_UPLOAD_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return limit


def declared_length(request: HttpRequest) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0


def refuse_unreadable_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        delivery: Delivery | None = getattr(request, "delivery", None)
        if delivery and delivery.fault:
            return _refusal(request, delivery.fault, body_limit(request))
        if declared_length(request) > body_limit(request):
            return _refusal(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, body_limit(request))
        try:
            _parse(request)
        except RequestDataTooBig:
            return _refusal(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        except (BadRequest, LookupError, MultiPartParserError, SuspiciousOperation, ValueError):
            return _refusal(request, HTTPStatus.BAD_REQUEST)
        return get_response(request)

    return middleware


def _parse(request: HttpRequest) -> None:
    """Read everything that Django parses lazily, which would otherwise raise in whichever code asked first."""
    # Django takes any of Python's codecs for a charset, even those that do not give valid text.
    if request.encoding and codecs.lookup(request.encoding).name not in _CHARSETS:
        raise ValueError("The charset is not allowed.")
    # A larger body can only be an upload, which is not read into memory.
    if 0 < declared_length(request) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        _check_body(request)
    request.accepted_types, request.GET, request.POST  # noqa: B018


def _check_body(request: HttpRequest) -> None:
    """Django would hand a view the part that arrived, with a stand-in for each byte that is not UTF-8."""
    if len(request.body) < declared_length(request):
        raise ValueError("The body is shorter than its Content-Length.")
    if request.content_type == "application/x-www-form-urlencoded":
        unquote_to_bytes(request.body).decode()
    elif request.content_type == "multipart/form-data":
        boundary = (request.content_params or {}).get("boundary", "")
        if f"--{boundary}--".encode() not in request.body:
            raise ValueError("The last part has no end.")


def _refusal(request: HttpRequest, status: HTTPStatus, limit: int = 0) -> HttpResponseBase:
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        return outage_response(request, Outage.DISK)
    reasons = {
        HTTPStatus.BAD_REQUEST: _("What was sent arrived incomplete or garbled, so nothing was saved. Try again."),
        HTTPStatus.REQUEST_TIMEOUT: _("The connection was too slow, so nothing was saved. Try again."),
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE: _("That is larger than the limit of %(size)s, so nothing was saved.")
        % {"size": filesizeformat(limit)},
    }
    return error_response(request, status, _("That request could not be read"), reasons[status])
