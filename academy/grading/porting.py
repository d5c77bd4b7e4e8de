"""Ports a server written for `mcp` 1.x, the `fastmcp` package or `httpx` to what this SDK has. The rest is kept."""

import ast
import re
from collections.abc import Iterator

from academy.grading.source_edits import Edit, edited, parsed

_NAMES = {"FastMCP": "MCPServer", "McpError": "MCPError", "httpx": "httpx2"}
_OLD_PACKAGE = re.compile(r"(?:mcp\.server\.)?fastmcp(?=\.|$)")
_NEW_PACKAGE = "mcp.server.mcpserver"
# What `fastmcp` has at its top level and the SDK keeps elsewhere.
_HOMES = {"Client": "mcp", "Context": _NEW_PACKAGE, "FastMCP": _NEW_PACKAGE}
# Once settings of the server, and now of whatever serves it over HTTP.
_HTTP_OPTIONS = ("host", "port", "streamable_http_path", "json_response", "stateless_http", "transport_security")


def ported(source: str) -> str | None:
    """The file with its imports, names and settings brought up to date, or None if none of them needs it."""
    if (module := parsed(source)) is None:
        return None
    try:
        result = edited(source, [*_import_edits(module), *_name_edits(module)])
        # The second pass copies expressions, in which the first may have changed a name.
        if result != source and (module := parsed(result)):
            result = edited(result, _server_edits(module))
    except RecursionError:
        return None
    return result if result != source and parsed(result) else None


def _import_edits(module: ast.Module) -> Iterator[Edit]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name == "httpx":
                    yield Edit(alias, ast.unparse(ast.alias("httpx2", alias.asname)))
                elif alias.name == "fastmcp":
                    yield Edit(alias, f"{_NEW_PACKAGE} as {alias.asname or 'fastmcp'}")
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            homes: dict[str, list[ast.alias]] = {}
            for alias in node.names:
                renamed = ast.alias(_NAMES.get(alias.name, alias.name), alias.asname)
                homes.setdefault(_home_of(node.module, alias.name), []).append(renamed)
            lines = [ast.unparse(ast.ImportFrom(home, names, 0)) for home, names in homes.items()]
            if lines != [ast.unparse(node)]:
                yield Edit(node, ("; " if node.col_offset else "\n").join(lines))


def _home_of(module: str, name: str) -> str:
    if module == "httpx":
        return "httpx2"
    if _OLD_PACKAGE.match(module) and name in _HOMES:
        return _HOMES[name]
    return _OLD_PACKAGE.sub(_NEW_PACKAGE, module) if _OLD_PACKAGE.match(module) else module


def _name_edits(module: ast.Module) -> Iterator[Edit]:
    # The old error took an `ErrorData`, and the new one takes its members.
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call) and len(node.args) == 1)
    given_data = {call.func for call in calls if _last_name(call.func) == "McpError"}
    for node in ast.walk(module):
        if isinstance(node, ast.Name | ast.Attribute) and (name := _last_name(node)) in _NAMES:
            owner = f"{ast.unparse(node.value)}." if isinstance(node, ast.Attribute) else ""
            suffix = ".from_error_data" if node in given_data else ""
            yield Edit(node, f"{owner}{_NAMES[name]}{suffix}", was=f"{owner}{name}")


def _server_edits(module: ast.Module) -> Iterator[Edit]:
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for decorator in node.decorator_list:
                if isinstance(decorator, ast.Attribute) and decorator.attr in ("tool", "prompt"):
                    yield Edit(decorator, f"{ast.unparse(decorator)}()")
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    moved: list[ast.keyword] = []
    for call in calls:
        if _last_name(call.func) == "MCPServer":
            moved += [keyword for keyword in call.keywords if keyword.arg in _HTTP_OPTIONS]
            kept = [keyword for keyword in call.keywords if keyword.arg not in _HTTP_OPTIONS]
            # The second argument was the instructions, and is now the title.
            kept += [ast.keyword("instructions", value) for value in call.args[1:2]]
            if kept != call.keywords:
                yield Edit(call, ast.unparse(ast.Call(call.func, call.args[:1], kept)))
    for call in calls:
        if (serving := _serving_call(call, moved)) and ast.unparse(serving) != ast.unparse(call):
            yield Edit(call, ast.unparse(serving))


def _serving_call(call: ast.Call, moved: list[ast.keyword]) -> ast.Call | None:
    """A call that serves over HTTP, as this SDK spells it and with the settings that have moved there."""
    given = {keyword.arg: keyword.value for keyword in (*moved, *call.keywords)}
    if _last_name(call.func) in ("streamable_http_app", "http_app") and isinstance(call.func, ast.Attribute):
        function, arguments = ast.Attribute(call.func.value, "streamable_http_app"), call.args
        given.pop("port", None)
    elif _last_name(call.func) == "run" and isinstance(call.func, ast.Attribute):
        transport = call.args[0] if call.args else given.get("transport")
        if not isinstance(transport, ast.Constant) or transport.value not in ("http", "streamable-http"):
            return None
        function, arguments = call.func, []
        given = {"transport": transport, **given} | {"transport": ast.Constant("streamable-http")}
    else:
        return None
    keywords = [ast.keyword("streamable_http_path" if name == "path" else name, each) for name, each in given.items()]
    return ast.Call(function, arguments, keywords)


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
