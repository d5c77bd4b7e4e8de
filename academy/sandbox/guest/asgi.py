"""Serves an ASGI app as uvicorn does, with no socket, and records each exchange as it goes."""

import asyncio
import codecs
import contextvars
import itertools
import json
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx2

from . import faults, host

Message = dict[str, Any]

_SHUTDOWN_SECONDS = 30

logger = logging.getLogger("uvicorn.error")
_numbers = itertools.count()


def begin_plan() -> None:
    global _numbers
    _numbers = itertools.count()


@dataclass(frozen=True)
class Request:
    method: str
    # Already percent-encoded.
    url: str
    headers: Sequence[tuple[str, str]]
    body: bytes
    # Whether the exercise's code made it, rather than a step of the plan.
    outgoing: bool = False


@dataclass
class Site:
    """An app and its lifespan, on one event loop."""

    app: Any
    lifespan: str = "auto"
    root_path: str = ""
    default_headers: Sequence[tuple[str, str]] = ()
    proxy_headers: bool = True
    state: dict[str, Any] = field(default_factory=dict)
    _inbox: asyncio.Queue[Message] = field(default_factory=asyncio.Queue)
    _outbox: asyncio.Queue[Message] = field(default_factory=asyncio.Queue)
    _task: asyncio.Task[BaseException | None] | None = None

    async def start(self) -> None:
        """Raises whatever made the app fail to start."""
        if self.lifespan == "off":
            return
        self._task = _apart(self._run_lifespan())
        self._inbox.put_nowait({"type": "lifespan.startup"})
        message = await self._outbox.get()
        # An app that raises without saying that it failed is taken to have no lifespan.
        if message["type"] == "lifespan.startup.failed" or (message["type"] == "raised" and self.lifespan == "on"):
            await asyncio.wait([self._task], timeout=1)
            raise (self._task.done() and self._task.result()) or RuntimeError(message.get("message"))

    async def stop(self) -> None:
        if self._task and not self._task.done():
            self._inbox.put_nowait({"type": "lifespan.shutdown"})
            await asyncio.wait([self._task], timeout=_SHUTDOWN_SECONDS)
            if self._task.done() and (error := self._task.result()):
                _report("Application shutdown failed.", error)

    async def _run_lifespan(self) -> BaseException | None:
        scope = {"type": "lifespan", "asgi": {"version": "3.0", "spec_version": "2.0"}, "state": self.state}
        try:
            await self.app(scope, self._inbox.get, self._outbox.put)
        except Exception as error:
            self._outbox.put_nowait({"type": "raised"})
            return error
        self._outbox.put_nowait({"type": "returned"})
        return None

    def scope_of(self, request: Request) -> Message:
        url = urlsplit(request.url)
        headers = [(name.lower(), value.strip(" \t")) for name, value in request.headers]
        forwarded = dict(headers) if self.proxy_headers else {}
        scheme = forwarded.get("x-forwarded-proto", "").strip()
        client = forwarded.get("x-forwarded-for", "").rpartition(",")[2].strip()
        return {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.3"},
            "http_version": "1.1",
            "server": (url.hostname, url.port or (443 if url.scheme == "https" else 80)),
            "client": (client, 0) if client else ("127.0.0.1", 50000),
            "scheme": scheme if scheme in ("http", "https") else url.scheme,
            "method": request.method,
            "root_path": self.root_path,
            "path": self.root_path + unquote(url.path),
            "raw_path": (self.root_path + url.path).encode(),
            "query_string": url.query.encode(),
            "headers": [(name.encode(), value.encode(errors="replace")) for name, value in headers],
            "state": dict(self.state),
        }


class Call:
    """One request to a site, from its start until either side closes the connection."""

    def __init__(self, site: Site, request: Request) -> None:
        self.status = 0
        self.headers: list[tuple[str, str]] = []
        # "complete", "hung_up" by the client, or "broken" by the server. Empty while the connection is open.
        self.ending = ""
        # What a supplied host raised to act out a failure of the network.
        self.network_error: httpx2.TransportError | None = None
        self._site, self._request, self._number = site, request, next(_numbers)
        self._is_read = False
        # How much of the body is still to come, if the reply's head says.
        self._bytes_left: int | None = None
        self._chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._has_head, self._is_closed = asyncio.Event(), asyncio.Event()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._record("http_request", **vars(request) | {"body": request.body.decode(errors="replace")})
        self.task = _apart(self._run())

    async def head(self) -> None:
        """Wait for the status and headers. The status stays 0 if the connection closed first."""
        await self._has_head.wait()

    async def chunks(self) -> AsyncIterator[bytes]:
        while (chunk := await self._chunks.get()) is not None:
            yield chunk

    def hang_up(self) -> None:
        self._close("hung_up")

    async def _run(self) -> None:
        try:
            await self._site.app(self._site.scope_of(self._request), self._receive, self._send)
            if not self.ending:
                logger.error("ASGI callable returned without %s response.", "completing" if self.status else "starting")
        except Exception as error:
            if self._request.outgoing and isinstance(error, httpx2.TransportError):
                self.network_error = error
            else:
                _report("Exception in ASGI application", error)
        if not self.status and not self.network_error:
            headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"connection", b"close")]
            await self._send({"type": "http.response.start", "status": 500, "headers": headers})
            await self._send({"type": "http.response.body", "body": b"Internal Server Error"})
        self._close("broken")

    async def _receive(self) -> Message:
        if not self._is_read and not self.ending:
            self._is_read = True
            return {"type": "http.request", "body": self._request.body, "more_body": False}
        await self._is_closed.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        if self.ending == "hung_up":
            return
        expected = "http.response.body" if self.status else "http.response.start"
        if self.ending or message["type"] != expected:
            raise RuntimeError(f"Unexpected ASGI message '{message['type']}'.")
        if not self.status:
            own = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in message.get("headers", ())]
            if any(character in name + value for name, value in own for character in "\r\n\0"):
                raise RuntimeError("Invalid HTTP header value.")
            self._bytes_left = _declared_length(int(message["status"]), own)
            self.status, self.headers = int(message["status"]), [*self._site.default_headers, *own]
            self._record("http_response", status=self.status, headers=self.headers)
            self._has_head.set()
            return
        body = bytes(message.get("body", b""))
        if self._bytes_left is not None and self._request.method != "HEAD":
            self._bytes_left -= len(body)
            if self._bytes_left < 0 or (self._bytes_left and not message.get("more_body")):
                fault = "longer" if self._bytes_left < 0 else "shorter"
                raise RuntimeError(f"Response content {fault} than Content-Length")
        if body and self._request.method != "HEAD":
            self._record("http_body", text=self._decode(body))
            self._chunks.put_nowait(body)
        if not message.get("more_body"):
            self._close("complete")

    def _close(self, ending: str) -> None:
        if not self.ending:
            self.ending = ending
            self._record("http_end", ending=ending)
            self._chunks.put_nowait(None)
            self._has_head.set()
            self._is_closed.set()

    def _record(self, kind: str, **members: object) -> None:
        host.emit(kind, json.dumps({"call": self._number, **members}, ensure_ascii=False))


def _declared_length(status: int, headers: Sequence[tuple[str, str]]) -> int | None:
    if status in (204, 304):
        return 0
    return next((int(value) for name, value in headers if name.lower() == "content-length"), None)


def _apart(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """In an empty context, or the caller's span and token would leak into the app."""
    return asyncio.get_running_loop().create_task(work, context=contextvars.Context())


def _report(message: str, error: BaseException) -> None:
    logger.error(message, exc_info=error)
    faults.report(error, fatal=False)
