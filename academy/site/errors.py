"""Error responses that need no database, and the outages that explain an exception."""

import errno
import sqlite3
import sys
import time
from enum import Enum, auto
from http import HTTPStatus

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from academy.site.http import is_navigating, refusal

_RETRY_SECONDS = 5
_DISK_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_DISK_SQLITE_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
# disk_full, and read_only_sql_transaction, which is how hosted databases meet a full disk.
_DISK_SQLSTATES = ("53100", "25006")

_disk_failed_until = 0.0


class Outage(Enum):
    DISK = auto()
    DATABASE = auto()


def outage_behind(error: BaseException | None) -> Outage | None:
    """The outage that caused an exception, however often it was wrapped, or None if it is a bug."""
    outage = None
    while error is not None:
        sqlite_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if (
            sqlite_code in _DISK_SQLITE_CODES
            or getattr(error, "sqlstate", None) in _DISK_SQLSTATES
            or getattr(error, "errno", None) in _DISK_ERRNOS
        ):
            return Outage.DISK
        if sqlite_code:
            # SQLite also calls a wrong query an operational error.
            return Outage.DATABASE if sqlite_code == sqlite3.SQLITE_BUSY else None
        if isinstance(error, InterfaceError | OperationalError):
            outage = Outage.DATABASE
        error = error.__cause__ or error.__context__
    return outage


def disk_failed_just_now() -> bool:
    """Whether a write has just been refused. It is all that a node can know of the disk of a database server."""
    return time.monotonic() < _disk_failed_until


def error_response(request: HttpRequest, status: HTTPStatus, title: str, reason: str) -> HttpResponse:
    """A page for a browser that is navigating, and the reason alone for a script to show."""
    if not is_navigating(request):
        return refusal(reason, status=status)
    context = {"status": status, "title": title, "reason": reason, "sent_a_form": request.method == "POST"}
    return HttpResponse(render_to_string("site/refused.html", context), status=status)


def outage_response(request: HttpRequest, outage: Outage) -> HttpResponse:
    global _disk_failed_until
    if outage is Outage.DISK:
        _disk_failed_until = time.monotonic() + _RETRY_SECONDS
        title = _("The site cannot save anything just now")
        reason = _(
            "The server's disk is full or cannot be written to, so this was not saved. Your earlier work is safe, "
            "and you can go on reading. Tell whoever runs the site."
        )
    else:
        title = _("The site is unavailable for a moment")
        reason = _("The site's database is not answering. The work that you had saved is safe. Try again in a moment.")
    response = error_response(request, HTTPStatus.SERVICE_UNAVAILABLE, title, reason)
    response["Retry-After"] = _RETRY_SECONDS
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """The root URLs' handler500. Unlike `process_exception`, it also sees what middleware raises."""
    outage = outage_behind(sys.exception())
    return outage_response(request, outage) if outage else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The root URLs' handler400. Django blames the request when it cannot save the session."""
    outage = outage_behind(exception)
    return outage_response(request, outage) if outage else defaults.bad_request(request, exception)
