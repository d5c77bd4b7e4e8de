"""Structured logs that hold no secrets.

A path may be a secret (a sign-in link, a reset token, a cohort's code), so requests are logged by route.
"""

import json
import logging
import os
import re
from datetime import UTC, datetime

from django.http import HttpRequest
from django.utils.encoding import escape_uri_path

_SECRET_NAME = re.compile(r"ACADEMY_\w*(KEY|SECRET|PASSWORD|TOKEN)")
_URL_PASSWORD = re.compile(r"(?<=://)([^/\s:@]*):[^/\s]+@")
_SHORTEST_SECRET = 6


def route_of(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


class JsonFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        values = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.fullmatch(name)]
        self._secrets = [value for value in values if len(value) >= _SHORTEST_SECRET]

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if not isinstance(request, HttpRequest):
            request = None
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._scrub(record.getMessage(), request),
        }
        if request:
            entry |= {"method": request.method, "route": route_of(request)}
        entry |= {name: getattr(record, name) for name in ("status_code", "ms") if hasattr(record, name)}
        if record.exc_info:
            entry["exception"] = self._scrub(self.formatException(record.exc_info), request)
        return json.dumps(entry)

    def _scrub(self, text: str, request: HttpRequest | None) -> str:
        if request and (request.resolver_match is None or "<" in request.resolver_match.route):
            # Django escapes the path in some of its messages.
            escaped = request.path.encode("unicode_escape").decode("ascii")
            for path in {request.path, escaped, escape_uri_path(request.path)} - {"/"}:
                text = text.replace(path, route_of(request))
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return _URL_PASSWORD.sub(r"\1:[hidden]@", text)
