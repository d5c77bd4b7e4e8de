"""The server and http roles: run the learner's file, and play the client of the server that it starts.

Authorization belongs to HTTP. So in the server role too, a server that may have any is spoken to over HTTP.
"""

import functools
import inspect
import io
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

import anyio
import mcp
import mcp.server.mcpserver.server
import mcp.server.stdio
from mcp.client._memory import InMemoryTransport
from mcp.server import MCPServer

from . import asgi, finding, host, missing, network, replies, steps, uvicorn, workspace
from .http_client import HttpClient

_stdio_server = mcp.server.stdio.stdio_server


class _Pipe:
    """Both ends of stdio: the SDK's transport iterates over this for lines, and writes its replies to it."""

    def __init__(self, conversation: "_Conversation") -> None:
        self._conversation = conversation
        # Each request's id, and the index of its step.
        self._unanswered: list[tuple[object, int]] = []

    async def __aiter__(self) -> AsyncIterator[str]:
        async for index, step in steps.take(self._conversation.plan["steps"], ("send",), lambda: not self._unanswered):
            host.emit("sent", step["text"])
            for line in _as_read_from_a_pipe(step["text"]):
                self._note_sent(replies.as_object(replies.parse(line)), index)
                yield line
        self._conversation.is_over = True

    async def write(self, line: str) -> None:
        # What the server says about requests that our hanging up cut short is not an answer to them.
        if self._conversation.is_over:
            return
        host.emit("received", line.removesuffix("\n"))
        message = replies.as_object(replies.parse(line))
        replies.note_message(None if "method" in message else self._forget(message.get("id")), message)

    async def flush(self) -> None:
        pass

    def _note_sent(self, message: dict[str, Any], index: int) -> None:
        if "method" in message and type(message.get("id")) in (int, str):
            self._unanswered.append((message["id"], index))
        elif message.get("method") == "notifications/cancelled" and isinstance(message.get("params"), dict):
            self._forget(message["params"].get("requestId"))

    def _forget(self, request_id: object) -> int | None:
        for request in self._unanswered:
            if request[0] == request_id:
                self._unanswered.remove(request)
                return request[1]
        return None


class _Conversation:
    """The first server to start gets the plan's steps. Any other finds that its client has already gone."""

    def __init__(self, plan: Mapping[str, Any], *, speaks_stdio: bool) -> None:
        self.plan, self.speaks_stdio = plan, speaks_stdio
        self.prefers_stdio = speaks_stdio and not plan.get("own_transport")
        self.has_begun = self.is_over = False
        # Why a server that started could not be reached: "stdio" or "port".
        self.missed = ""

    async def over_http(self, site: asgi.Site, port: int) -> None:
        if self.has_begun:
            return
        path = (self.speaks_stdio and finding.endpoint_of(site.app)) or "/mcp"
        url = self.plan.get("url") or f"http://localhost:{port}{path}"
        # Any other host is taken to be a proxy, which knows the port.
        if urlsplit(url).hostname in network.LOOPBACK and urlsplit(url).port != port:
            self.missed = "port"
            missing.report(self.missed)
            return
        self.has_begun = True
        await HttpClient(site, url).take(self.plan["steps"])
        self.is_over = True

    def over_stdio(self) -> _Pipe:
        if not self.has_begun and self.speaks_stdio:
            self.has_begun = True
            return _Pipe(self)
        if not self.has_begun:
            self.missed = "stdio"
            missing.report(self.missed)
        return _closed_pipe()


_conversation: _Conversation | None = None


def run_on_stdio(file_name: str, plan: Mapping[str, Any]) -> str:
    return _run(file_name, _Conversation(plan, speaks_stdio=True), _start_for_stdio)


def run_on_http(file_name: str, plan: Mapping[str, Any]) -> str:
    return _run(file_name, _Conversation(plan, speaks_stdio=False), _start_for_http)


def _run(file_name: str, conversation: _Conversation, start: Callable[[ModuleType], None]) -> str:
    global _conversation
    _conversation, uvicorn.client = conversation, conversation.over_http
    module = workspace.new_module("__main__", file_name)
    try:
        workspace.execute(module)
        # A file that starts on stdio may still have an app, for `uvicorn server:app` to serve.
        if not conversation.has_begun and (
            not conversation.missed or (conversation.missed == "stdio" and finding.app_in(module))
        ):
            start(module)
    except SystemExit as leaving:
        # As in `sys.exit(main())`.
        if not conversation.is_over or leaving.code not in (0, None):
            raise
    finally:
        _conversation = uvicorn.client = None
    return "finished" if conversation.has_begun else "no_server"


def _start_for_stdio(module: ModuleType) -> None:
    server = finding.server_in(module)
    app = finding.app_in(module) if server is None or finding.is_in_an_app(server, module) else None
    assert _conversation
    if app is not None and (server is None or not (_conversation.prefers_stdio and finding.is_unguarded(app))):
        uvicorn.run(app)
    elif isinstance(server, MCPServer):
        server.run("streamable-http") if server.settings.auth else server.run()
    elif server:
        anyio.run(_serve_low_level, server)


def _start_for_http(module: ModuleType) -> None:
    assert _conversation
    url = urlsplit(_conversation.plan.get("url") or "")
    if (app := finding.app_in(module)) is None and (server := finding.server_in(module)):
        app = server.streamable_http_app(host=url.hostname or "localhost", streamable_http_path=url.path or "/mcp")
    if app is not None:
        uvicorn.run(app, port=url.port or 8000)


async def _serve_low_level(server: Any) -> None:
    async with _open_transport() as streams:
        await server.run(*streams, server.create_initialization_options())


def install() -> None:
    sys.modules["uvicorn"] = uvicorn
    for module in (mcp, mcp.server.stdio, mcp.server.mcpserver.server):
        vars(module)["stdio_server"] = _open_transport
    for name in ("run_sse_async", "run_streamable_http_async"):
        setattr(MCPServer, name, _on_stdio_where_nothing_is_lost(getattr(MCPServer, name)))
    _warn_of_authorization(MCPServer, "run_stdio_async", lambda server: server)
    _warn_of_authorization(mcp.Client, "__post_init__", lambda client: client.server)
    _warn_of_authorization(InMemoryTransport, "_connect", lambda transport: transport._server)
    # This polls for uvicorn's signals twice in each virtual second, and none can come.
    vars(sys.modules["sse_starlette.sse"])["_ensure_watcher_started_on_this_loop"] = lambda: None


def _open_transport(stdin: Any = None, stdout: Any = None) -> Any:
    pipe: Any = _conversation.over_stdio() if _conversation else _closed_pipe()
    return _stdio_server(stdin or pipe, stdout or pipe)


def _closed_pipe() -> _Pipe:
    return _Pipe(_Conversation({"steps": ()}, speaks_stdio=True))


def _on_stdio_where_nothing_is_lost(run_on_http: Any) -> Any:
    """The server role's steps are written for stdio, so an open server gets them that way whatever it asks for."""

    @functools.wraps(run_on_http)
    async def run(server: MCPServer, **options: object) -> None:
        # The sandbox has no client for the older SSE transport.
        is_spoken = run_on_http.__name__ == "run_streamable_http_async"
        diverted = _conversation and (_conversation.prefers_stdio if is_spoken else _conversation.speaks_stdio)
        if server.settings.auth or not diverted:
            await run_on_http(server, **options)
            return
        inspect.signature(run_on_http).bind(server, **options)
        host.write("log", "The server asked for HTTP. It has no authorization, so the sandbox serves it on stdio.\n")
        await server.run_stdio_async()

    return run


def _warn_of_authorization(owner: type, name: str, server_of: Callable[[Any], object]) -> None:
    """The SDK checks no token on stdio or in memory, and says nothing of it."""
    method = getattr(owner, name)

    def warn(self: object) -> None:
        if isinstance(server := server_of(self), MCPServer) and server.settings.auth:
            missing.report("authorization")
            host.write("log", "The server's authorization is not applied: only HTTP carries a token.\n")

    def call(self: object) -> Any:
        warn(self)
        return method(self)

    async def call_async(self: object) -> Any:
        return await call(self)

    setattr(owner, name, functools.wraps(method)(call_async if inspect.iscoroutinefunction(method) else call))


def _as_read_from_a_pipe(text: str) -> list[str]:
    """Bytes that are not UTF-8 arrive in `text` as surrogate escapes, and are decoded as the SDK decodes them."""
    try:
        data = text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        data = text.encode(errors="surrogatepass")
    return io.StringIO(data.decode(errors="replace") + "\n", newline=None).readlines()
