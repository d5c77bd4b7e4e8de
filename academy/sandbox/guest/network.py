"""Answers httpx2's requests from the hosts that a plan supplies, and from the servers that its code starts."""

import asyncio
import inspect
import tomllib
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import anyio.to_thread
import httpx2
from mcp.server import MCPServer, Server

from . import asgi, missing, standins, values
from .formats import HOSTS_FILE
from .loop import VirtualLoop, outside_the_loop

LOOPBACK = ("localhost", "127.0.0.1", "::1")

# The dotted name of what answers for each host.
hosts: dict[str, str] = {}
# What the stand-in for uvicorn is serving, by port.
listening: dict[int, asgi.Site] = {}

_sites: dict[tuple[str, object], asyncio.Task[asgi.Site]] = {}
# Serves the hosts to blocking clients, whose own loop, if they have one, is held up.
_blocking_loop: VirtualLoop | None = None


def install() -> None:
    standins.Transport.handle_request = _send_blocking  # type: ignore[assignment]
    standins.Transport.handle_async_request = _send  # type: ignore[assignment]


def begin_plan(files: Mapping[str, str], named: Mapping[str, str]) -> None:
    asgi.begin_plan()
    hosts.update(tomllib.loads(files[HOSTS_FILE]) if HOSTS_FILE in files else {}, **named)


def end_plan() -> None:
    global _blocking_loop
    loop, _blocking_loop = _blocking_loop, None
    for store in (hosts, listening, _sites):
        store.clear()
    if loop:
        # A plan that was stopped cannot turn its loop again.
        with suppress(BaseException):
            vars(asyncio.runners)["_cancel_all_tasks"](loop)
            loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


class _Body(httpx2.AsyncByteStream, httpx2.SyncByteStream):
    def __init__(self, call: asgi.Call, request: httpx2.Request) -> None:
        self._call, self._request, self._chunks = call, request, call.chunks()

    async def _next(self) -> bytes | None:
        chunk: bytes | None = await _in_time(anext(self._chunks, None), self._call, self._request)
        if chunk is None and self._call.ending == "broken":
            raise self._call.network_error or httpx2.RemoteProtocolError("The server closed in the middle of a reply.")
        return chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while (chunk := await self._next()) is not None:
            yield chunk

    def __iter__(self) -> Iterator[bytes]:
        while (chunk := _block_on(self._next())) is not None:
            yield chunk

    async def aclose(self) -> None:
        self.close()

    def close(self) -> None:
        self._call.hang_up()


async def _send(transport: object, request: httpx2.Request) -> httpx2.Response:
    _require_host(request.url, may_be_listening=True)
    return await _exchange(request, await request.aread())


def _send_blocking(transport: object, request: httpx2.Request) -> httpx2.Response:
    _require_host(request.url, may_be_listening=False)
    response: httpx2.Response = _block_on(_exchange(request, request.read()))
    return response


def _require_host(url: httpx2.URL, *, may_be_listening: bool) -> None:
    if not _name_of(url) and not (may_be_listening and url.host in LOOPBACK and url.port in listening):
        missing.refusal("network")()


def _name_of(url: httpx2.URL) -> str | None:
    return next((name for name in (f"{url.host}:{url.port}", url.host) if name in hosts), None)


async def _exchange(request: httpx2.Request, body: bytes) -> httpx2.Response:
    url = request.url
    site = await _site_for(name) if (name := _name_of(url)) else listening[url.port or 80]
    address = f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode()}"
    call = asgi.Call(site, asgi.Request(request.method, address, request.headers.multi_items(), body, outgoing=True))
    await _in_time(call.head(), call, request)
    if not call.status:
        raise call.network_error or httpx2.RemoteProtocolError("Server disconnected without sending a response.")
    headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in call.headers]
    return httpx2.Response(call.status, headers=headers, stream=_Body(call, request))


async def _in_time(waiting: Any, call: asgi.Call, request: httpx2.Request) -> Any:
    """Timeouts are a transport's job. A client that gives up, or is cancelled, closes its connection."""
    try:
        with anyio.fail_after(request.extensions.get("timeout", {}).get("read")):
            return await waiting
    except BaseException as error:
        call.hang_up()
        if isinstance(error, TimeoutError):
            raise httpx2.ReadTimeout("timed out") from None
        raise


def _block_on(work: Coroutine[Any, Any, Any]) -> Any:
    global _blocking_loop
    _blocking_loop = _blocking_loop or VirtualLoop()
    with outside_the_loop():
        return _blocking_loop.run_until_complete(work)


async def _site_for(name: str) -> asgi.Site:
    """A host starts at its first request. Its tasks belong to a loop, so it starts again on another."""
    loop = asyncio.get_running_loop()
    if (name, loop) not in _sites:
        _sites[name, loop] = loop.create_task(_start(name))
    return await asyncio.shield(_sites[name, loop])


async def _start(name: str) -> asgi.Site:
    target = values.resolve(hosts[name])
    if isinstance(target, MCPServer | Server):
        site = asgi.Site(target.streamable_http_app(host=name.partition(":")[0]))
    elif len(inspect.signature(target).parameters) == 1:
        site = asgi.Site(partial(_serve_function, target), lifespan="off")
    else:
        site = asgi.Site(target)
    await site.start()
    return site


async def _serve_function(function: Callable[[httpx2.Request], Any], scope: Any, receive: Any, send: Any) -> None:
    """The ASGI app for a function from an `httpx2.Request` to an `httpx2.Response`."""
    (name, port), query = scope["server"], scope["query_string"]
    url = httpx2.URL(
        scheme=scope["scheme"], host=name, port=port, raw_path=scope["raw_path"] + (query and b"?" + query)
    )
    request = httpx2.Request(scope["method"], url, headers=scope["headers"], content=(await receive()).get("body"))
    # As in a thread, so that a client can time out on its `time.sleep`.
    response = await anyio.to_thread.run_sync(function, request, abandon_on_cancel=True)
    if inspect.isawaitable(response):
        response = await response
    await send({"type": "http.response.start", "status": response.status_code, "headers": response.headers.raw})
    await send({"type": "http.response.body", "body": response.read()})
