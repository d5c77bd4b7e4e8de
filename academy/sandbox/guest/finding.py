"""Finds the server, or the web app, in a file that did not start one itself."""

import inspect
from types import ModuleType
from typing import Any

from mcp.server import MCPServer, Server
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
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
    """The module's `app`, or else the last ASGI app that it names, since that one would wrap the others.

    With neither, it is the module's factory, which uvicorn takes in place of an app.
    """
    apps = filter(_is_app, [vars(module).get("app"), *reversed(vars(module).values())])
    return next(apps, None) or _factory_in(module)


def _is_app(value: object) -> bool:
    if isinstance(value, type) or not callable(value):
        return False
    function = value if inspect.isfunction(value) else type(value).__call__
    code = getattr(function, "__code__", None)
    names = code.co_varnames[: code.co_argcount] if code else ()
    # A tool can be an async function of three arguments, but an object that is called like that is middleware.
    is_middleware = function is not value and inspect.iscoroutinefunction(function) and len(names) == 4
    return is_middleware or names[-3:-2] == ("scope",)


def _factory_in(module: ModuleType) -> Any:
    """The last function that builds a server's app, itself or through another, and can be called with nothing."""
    builders, factory = {"streamable_http_app"}, None
    for name, value in vars(module).items():
        if inspect.isfunction(value) and value.__globals__ is vars(module):
            code = value.__code__
            if builders.intersection(code.co_names) and "run" not in code.co_names:
                builders.add(name)
                if code.co_argcount == len(value.__defaults__ or ()) and not inspect.iscoroutinefunction(value):
                    factory = value
    return factory


def is_in_an_app(server: AnyServer, module: ModuleType) -> bool:
    """Whether the module has made the server part of an app, or has a factory that would."""
    low_level = getattr(server, "_lowlevel_server", server)
    managers = [getattr(low_level, "_session_manager", None), *vars(module).values()]
    is_managed = any(isinstance(each, StreamableHTTPSessionManager) and each.app is low_level for each in managers)
    return is_managed or _factory_in(module) is not None


def is_unguarded(app: Any) -> bool:
    """Whether it hands every request straight to an MCP server, as stdio would."""
    return (
        type(app) is Starlette
        and not app.user_middleware
        and any(isinstance(getattr(route, "app", None), StreamableHTTPASGIApp) for route in app.routes)
    )


def endpoint_of(app: Any) -> str | None:
    """The path at which the app serves MCP, through whatever mounts and middleware."""
    if isinstance(app, StreamableHTTPASGIApp):
        return ""
    inner = getattr(app, "routes", None) or ([app.app] if hasattr(app, "app") else [])
    found = next((path for path in map(endpoint_of, inner) if path is not None), None)
    return None if found is None else getattr(app, "path", "") + found
