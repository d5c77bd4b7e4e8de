"""Finds the server, or the web app, in a file that did not start one itself."""

import inspect
from types import ModuleType
from typing import Any

from mcp.server import MCPServer, Server
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from starlette.applications import Starlette

AnyServer = MCPServer | Server[Any]


def server_in(module: ModuleType) -> AnyServer | None:
    """The module's `mcp`, or else its only `MCPServer`, or else its only low-level `Server`."""
    for kind in (MCPServer, Server):
        if isinstance(named := vars(module).get("mcp"), kind):
            return named
        if servers := {id(value): value for value in vars(module).values() if isinstance(value, kind)}:
            return next(iter(servers.values())) if len(servers) == 1 else None
    return None


def app_in(module: ModuleType) -> Any:
    """The module's `app`, or else the last ASGI app that it names, since that one would wrap the others."""
    return next(filter(_is_app, [vars(module).get("app"), *reversed(vars(module).values())]), None)


def _is_app(value: object) -> bool:
    if isinstance(value, type) or not callable(value):
        return False
    function = value if inspect.isfunction(value) else type(value).__call__
    code = getattr(function, "__code__", None)
    return code is not None and code.co_varnames[: code.co_argcount][-3:] == ("scope", "receive", "send")


def is_in_an_app(server: AnyServer) -> bool:
    return getattr(getattr(server, "_lowlevel_server", server), "_session_manager", None) is not None


def is_unguarded(app: Any) -> bool:
    """Whether it hands every request straight to an MCP server, as stdio would."""
    return (
        type(app) is Starlette
        and not app.user_middleware
        and any(isinstance(getattr(route, "endpoint", None), StreamableHTTPASGIApp) for route in app.routes)
    )


def endpoint_of(app: Any) -> str | None:
    """The path at which the app serves MCP, through whatever mounts and middleware."""
    if isinstance(app, StreamableHTTPASGIApp):
        return ""
    inner = getattr(app, "routes", None) or ([app.app] if hasattr(app, "app") else [])
    found = next((path for path in map(endpoint_of, inner) if path is not None), None)
    return None if found is None else getattr(app, "path", "") + found
