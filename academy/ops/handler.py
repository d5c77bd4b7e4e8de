"""The ASGI application of `academy serve`: the event loop waits for clients, and a pool of threads runs Django.

Under WSGI a slow upload or download holds a thread, so a few of them stop the site. Django's own ASGI handler makes a
thread and a database connection for each request, and reads a streamed reply to its end before it sends any.
"""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.core.signals import request_started
from django.http import HttpResponse, HttpResponseBase

from academy.site.requests import Delivery, body_limit, declared_length

_Message = dict[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]

_SLOWEST_BYTES_PER_SECOND = 4096
_BODY_BYTES_IN_MEMORY = 256 * 1024
# granian cannot break off a reply, so one that merely stopped would pass for a whole file.
_CUT_SHORT = b"\n[This download was cut short. Ask for it again.]\n"

# Refusals are sent at this pace once they are a burst ahead of it, and none is held for longer than the last figure.
_SECONDS_PER_REFUSAL = 0.1
_BURST_SECONDS = 1
_LONGEST_HOLD_SECONDS = 10

_logger = logging.getLogger(__name__)


class _Request(ASGIRequest):
    def __init__(self, scope: _Message, body: IO[bytes]) -> None:
        self.delivery = Delivery()
        try:
            super().__init__(scope, body)
        except (LookupError, ValueError):  # The query or the Content-Type cannot be decoded.
            headers = [header for header in scope["headers"] if header[0] != b"content-type"]
            super().__init__(scope | {"headers": headers, "query_string": b""}, body)
            self.delivery.fault = HTTPStatus.BAD_REQUEST


class Handler(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()
        self.requests_at_work = 0
        self._refusals_due = 0.0
        self._threads = ThreadPoolExecutor(settings.SERVER_THREADS, thread_name_prefix="request")

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        loop = asyncio.get_running_loop()

        def send_from_thread(message: _Message) -> None:
            asyncio.run_coroutine_threadsafe(_send_in_time(send, message), loop).result()

        with SpooledTemporaryFile(_BODY_BYTES_IN_MEMORY) as body:
            request = _Request(scope, body)
            request.delivery.fault = request.delivery.fault or await _read_body(request, receive, body)
            watch = loop.create_task(_watch_connection(request.delivery, receive))
            self.requests_at_work += 1
            try:
                rest = await loop.run_in_executor(self._threads, self._respond, request, send_from_thread)
            finally:
                self.requests_at_work -= 1
                watch.cancel()
        if _asks_to_retry(request, rest[0]):
            await asyncio.sleep(self._hold_refusal(loop.time()))
        for message in rest:
            await send(message)

    def _hold_refusal(self, now: float) -> float:
        """Seconds to wait, with no thread. Answered at once, a client that always sends again would take a core."""
        due = max(self._refusals_due, now - _BURST_SECONDS) + _SECONDS_PER_REFUSAL
        self._refusals_due = min(due, now + _LONGEST_HOLD_SECONDS)
        return max(0, self._refusals_due - now)

    def _respond(self, request: _Request, send: Callable[[_Message], None]) -> list[_Message]:
        """Run Django, and return the messages that the event loop can send without this thread."""
        request_started.send(sender=type(self), scope=request.scope)
        with closing(self.get_response(request)) as response:
            if isinstance(response, HttpResponse):
                return [_start(response), _body(response.content)]
            if path := _whole_file(response):
                return [_start(response), {"type": "http.response.pathsend", "path": path}]
            # A stream stays in its view's thread, which holds its database connection and its language.
            send(_start(response))
            try:
                for chunk in response:
                    if request.delivery.gone.is_set():
                        break
                    send(_body(chunk, more=True))
            except Exception:
                _logger.exception("A streamed reply was cut short", extra={"request": request})
                return [_body(_CUT_SHORT)]
            return [_body(b"")]


async def _read_body(request: _Request, receive: _Receive, body: IO[bytes]) -> HTTPStatus | None:
    """Read the body into a file, or give the status that says why not."""
    limit, loop = body_limit(request), asyncio.get_running_loop()
    if declared_length(request) > limit:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    deadline = loop.time() + settings.CLIENT_TIMEOUT
    more = declared_length(request) > 0 or "HTTP_TRANSFER_ENCODING" in request.META
    try:
        while more:
            async with asyncio.timeout_at(deadline):
                message = await receive()
            if message["type"] != "http.request":
                return HTTPStatus.BAD_REQUEST
            # Each byte buys a little time, so a slow link gets through and a trickle does not.
            earned = body.write(message["body"]) / _SLOWEST_BYTES_PER_SECOND
            deadline = min(deadline + earned, loop.time() + settings.CLIENT_TIMEOUT)
            if body.tell() > limit:
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            more = message["more_body"]
        # A chunked body declares no length, and Django reads a form by it.
        request.META["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
    except TimeoutError:
        return HTTPStatus.REQUEST_TIMEOUT
    except OSError:
        return HTTPStatus.SERVICE_UNAVAILABLE
    return None


async def _watch_connection(delivery: Delivery, receive: _Receive) -> None:
    # Asking for more of a refused body would invite a client that sent `Expect: 100-continue` to send it.
    if not delivery.fault:
        while (await receive())["type"] != "http.disconnect":
            pass
        delivery.gone.set()


async def _send_in_time(send: _Send, message: _Message) -> None:
    async with asyncio.timeout(settings.CLIENT_TIMEOUT):
        await send(message)


def _asks_to_retry(request: _Request, start: _Message) -> bool:
    names = (name.lower() for name, _ in start.get("headers", ()))
    return request.method == "POST" and (start.get("status") == HTTPStatus.TOO_MANY_REQUESTS or b"retry-after" in names)


def _whole_file(response: HttpResponseBase) -> str | None:
    """The path of the file on disk that is this response's whole content."""
    file = getattr(response, "file_to_stream", None)
    if isinstance(file, io.BufferedReader) and isinstance(file.name, str) and file.tell() == 0:
        return file.name
    return None


def _start(response: HttpResponseBase) -> _Message:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    headers = [(name.encode("ascii"), value.encode("latin-1")) for name, value in [*response.items(), *cookies]]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def _body(content: bytes, *, more: bool = False) -> _Message:
    return {"type": "http.response.body", "body": content, "more_body": more}
