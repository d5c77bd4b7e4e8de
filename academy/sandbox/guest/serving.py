"""The server role: plays the client at the other end of the SDK's own stdio transport."""

import io
from collections.abc import AsyncIterator, Mapping, Sequence
from types import ModuleType
from typing import Any

import mcp
import mcp.server.mcpserver.server
import mcp.server.stdio
from mcp.server import MCPServer
from pydantic_core import from_json

from . import host, values, workspace
from .loop import running_loop

_LAST_WAIT_SECONDS = 30

_stdio_server = mcp.server.stdio.stdio_server


class _Conversation:
    """Both ends of the pipe: the transport iterates over this for lines, and writes its replies to it."""

    def __init__(self, steps: Sequence[Mapping[str, Any]] = ()) -> None:
        self._steps = steps
        self._unanswered: list[object] = []
        self.has_begun = self.is_over = False

    async def __aiter__(self) -> AsyncIterator[str]:
        loop = running_loop()
        for index, step in enumerate(self._steps):
            if step["kind"] != "pause":
                await loop.settle(step.get("wait", 0), until=self._all_answered)
            host.begin_step(index)
            match step["kind"]:
                case "send":
                    host.emit("sent", step["text"])
                    for line in _as_read_from_a_pipe(step["text"]):
                        self._note_sent(_parse(line))
                        yield line
                case "seed":
                    values.seed(step["values"])
                case "probe":
                    values.probe(step["name"])
                case "pause":
                    await loop.settle(step["seconds"])
                case other:
                    raise ValueError(f"A plan for a server cannot have a step of the kind {other!r}.")
        await loop.settle(_LAST_WAIT_SECONDS, until=self._all_answered)
        self.is_over = True

    async def write(self, line: str) -> None:
        # What the server says about requests that our hanging up cut short is not an answer to them.
        if self.is_over:
            return
        host.emit("received", line.removesuffix("\n"))
        if "method" not in (message := _parse(line)):
            self._forget(message.get("id"))

    async def flush(self) -> None:
        pass

    def _all_answered(self) -> bool:
        return not self._unanswered

    def _note_sent(self, message: dict[str, Any]) -> None:
        if "method" in message and type(message.get("id")) in (int, str):
            self._unanswered.append(message["id"])
        elif message.get("method") == "notifications/cancelled" and isinstance(message.get("params"), dict):
            self._forget(message["params"].get("requestId"))

    def _forget(self, request_id: object) -> None:
        if request_id in self._unanswered:
            self._unanswered.remove(request_id)


_conversation: _Conversation | None = None


def run(file_name: str, steps: Sequence[Mapping[str, Any]]) -> str:
    global _conversation
    conversation = _conversation = _Conversation(steps)
    module = workspace.new_module("__main__", file_name)
    try:
        workspace.execute(module)
        if not conversation.has_begun:
            if (server := _server_in(module)) is None:
                return "no_server"
            server.run()
    except SystemExit as leaving:
        # As in `sys.exit(main())`.
        if not conversation.is_over or leaving.code not in (0, None):
            raise
    finally:
        _conversation = None
    return "finished"


def install() -> None:
    for module in (mcp, mcp.server.stdio, mcp.server.mcpserver.server):
        vars(module)["stdio_server"] = _open_transport
    for name in ("run_sse_async", "run_streamable_http_async"):
        setattr(MCPServer, name, _serve_on_stdio)


def _open_transport(stdin: Any = None, stdout: Any = None) -> Any:
    """The first server to start gets the plan's steps. Any other finds its input already closed."""
    pipe: Any = _conversation if _conversation and not _conversation.has_begun else _Conversation()
    pipe.has_begun = True
    return _stdio_server(stdin or pipe, stdout or pipe)


async def _serve_on_stdio(server: MCPServer, **options: object) -> None:
    await server.run_stdio_async()


def _server_in(module: ModuleType) -> MCPServer | None:
    if isinstance(named := vars(module).get("mcp"), MCPServer):
        return named
    servers = {id(value): value for value in vars(module).values() if isinstance(value, MCPServer)}
    return next(iter(servers.values())) if len(servers) == 1 else None


def _as_read_from_a_pipe(text: str) -> list[str]:
    """Bytes that are not UTF-8 arrive in `text` as surrogate escapes, and are decoded as the SDK decodes them."""
    try:
        data = text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        data = text.encode(errors="surrogatepass")
    return io.StringIO(data.decode(errors="replace") + "\n", newline=None).readlines()


def _parse(line: str) -> dict[str, Any]:
    try:
        message = from_json(line)
    except ValueError:
        return {}
    return message if isinstance(message, dict) else {}
