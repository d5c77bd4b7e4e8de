"""Records the messages between a `Client` and an in-memory server, without changing how they travel.

With the handshake, the SDK passes JSON-RPC messages over memory streams. Otherwise it hands each request's method and
params straight to the server, and only the envelope is added here. A call that times out then sends nothing more.
"""

import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self

import mcp.client._memory
import mcp.client.client
from mcp.shared.direct_dispatcher import DirectDispatcher, create_direct_dispatcher_pair
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError
from mcp.shared.memory import create_client_server_memory_streams
from mcp.shared.message import SessionMessage

from . import host


@contextmanager
def recording() -> Iterator[None]:
    _use(_tapped_dispatchers, _tapped_streams)
    try:
        yield
    finally:
        _use(create_direct_dispatcher_pair, create_client_server_memory_streams)


def _use(dispatchers: object, streams: object) -> None:
    vars(mcp.client.client)["create_direct_dispatcher_pair"] = dispatchers
    vars(mcp.client._memory)["create_client_server_memory_streams"] = streams


def _record(direction: str, **members: object) -> None:
    message = {"jsonrpc": "2.0", **{name: value for name, value in members.items() if value is not None}}
    host.emit(direction, json.dumps(message, ensure_ascii=False, separators=(",", ":"), default=repr))


def _tapped_dispatchers(**options: Any) -> tuple[DirectDispatcher, DirectDispatcher]:
    client, server = create_direct_dispatcher_pair(**options)
    _tap(server, inbound="sent", outbound="received")
    _tap(client, inbound="received", outbound="sent")
    return client, server


def _tap(receiver: DirectDispatcher, *, inbound: str, outbound: str) -> None:
    dispatch_request, dispatch_notify = receiver._dispatch_request, receiver._dispatch_notify

    async def request(method: str, params: Mapping[str, Any] | None, options: Any) -> dict[str, Any]:
        request_id = (options or {}).get("request_id")
        if request_id is None:
            request_id = receiver._next_id + 1
            while request_id in receiver._in_flight_ids:
                request_id += 1
        _record(inbound, id=request_id, method=method, params=params)
        try:
            result = await dispatch_request(method, params, options)
        except (RequestTimeoutError, ConnectionClosedError):
            raise  # Made by the caller's side: the server never said this.
        except MCPError as error:
            _record(outbound, id=request_id, error=error.error.model_dump(mode="json", exclude_none=True))
            raise
        _record(outbound, id=request_id, result=result)
        return result

    async def notify(method: str, params: Mapping[str, Any] | None, on_progress: Any = None) -> None:
        _record(inbound, method=method, params=params)
        await dispatch_notify(method, params, on_progress)

    vars(receiver).update(_dispatch_request=request, _dispatch_notify=notify)


class _TappedStream:
    def __init__(self, stream: Any, direction: str) -> None:
        self._stream, self._direction = stream, direction

    async def send(self, item: SessionMessage | Exception) -> None:
        if isinstance(item, SessionMessage):
            host.emit(self._direction, item.message.model_dump_json(by_alias=True, exclude_unset=True))
        await self._stream.send(item)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    async def __aenter__(self) -> Self:
        await self._stream.__aenter__()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stream.__aexit__(*exception)


@asynccontextmanager
async def _tapped_streams() -> AsyncIterator[Any]:
    async with create_client_server_memory_streams() as ((client_read, client_write), (server_read, server_write)):
        yield (client_read, _TappedStream(client_write, "sent")), (server_read, _TappedStream(server_write, "received"))
