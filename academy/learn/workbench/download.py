"""Download: a learner's server as a zip, edited so that it runs on their own computer as it ran here."""

import ast
import io
import re
import textwrap
import zipfile
from collections.abc import Mapping
from importlib.resources import files as package_files
from pprint import pformat
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from academy.sandbox.downloads import pinned_versions
from academy.sandbox.guest.formats import HOSTS_FILE

_GUARD = 'if __name__ == "__main__":\n'
# The packages whose versions decide what goes over the wire. They bring the rest.
_PINNED = ("mcp", "pydantic", "anyio")
# What the sandbox adds for code that mentions it: packages, and modules of its own.
_PACKAGES = {"fastapi": "fastapi", "opentelemetry.sdk": "opentelemetry-sdk"}
_MODULES = {"academy_issuer": "issuer.py", "academy_model": "model.py"}
# On stdio, such a server would run with no authorization and none of its routes.
_NEEDS_HTTP = re.compile(r"streamable.http|uvicorn|token_verifier|auth_server_provider")
_LOW_LEVEL_RUN = """import anyio
from mcp.server.stdio import stdio_server

async def serve():
    async with stdio_server() as (read, write):
        await {name}.run(read, write, {name}.create_initialization_options())

anyio.run(serve)"""


def archive_response(
    name: str,
    source: str,
    support: Mapping[str, str],
    seed: Mapping[str, Any],
    *,
    http: bool = False,
    has_hosts: bool = False,
) -> HttpResponse:
    http = http or _NEEDS_HTTP.search(source) is not None
    code = "\n".join([source, *support.values()])
    guest = package_files("academy.sandbox.guest")
    facts = {"name": name, "http": http, "has_hosts": has_hosts or HOSTS_FILE in support}
    files = {
        "README.md": render_to_string("learn/workbench/download/README.md", facts).lstrip(),
        "requirements.txt": requirements_of(code),
        **{f"{module}.py": (guest / file).read_text("utf-8") for module, file in _MODULES.items() if module in code},
        **{path: text for path, text in seeded(support, seed).items() if path != HOSTS_FILE},
        "server.py": with_guarded_run(source, http=http),
    }
    return zip_response(name, files)


def requirements_of(code: str) -> str:
    packages = [*_PINNED, *(package for word, package in _PACKAGES.items() if word in code)]
    return "".join(f"{package}=={pinned_versions()[package]}\n" for package in packages)


def zip_response(name: str, files: Mapping[str, str]) -> HttpResponse:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip")}
    return HttpResponse(content.getvalue(), content_type="application/zip", headers=headers)


def with_guarded_run(source: str, *, http: bool = False) -> str:
    """The server's file, so that running it serves and importing it does not."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Unfinished code may be downloaded too.
        is_started = "mcp.run(" in source or "uvicorn.run(" in source
        return source if is_started else _appended(source, _guarded(_run_of("mcp", http=http)))
    values = _top_level_values(module)
    name, app = _server_name(values), _app_name(values) if http else None
    starters = {name, "uvicorn"}
    for statement in module.body:
        if isinstance(statement, ast.Expr) and _starts(statement.value, starters) and statement.col_offset == 0:
            return _replaced(source, statement, _guarded(ast.get_source_segment(source, statement) or ""))
    if any(_starts(node, starters) for node in ast.walk(module)):
        return source
    is_low_level = name is not None and _made_by(values[name]) in ("Server", "mcp.server.Server")
    if app or (is_low_level and http):
        return _appended(source, _guarded(f"import uvicorn\n\nuvicorn.run({app or f'{name}.streamable_http_app()'})"))
    if name is None:
        return source
    return _appended(source, _guarded(_LOW_LEVEL_RUN.format(name=name) if is_low_level else _run_of(name, http=http)))


def seeded(support: Mapping[str, str], seed: Mapping[str, Any]) -> dict[str, str]:
    """The support files, with values such as `crew.balances` written into them."""
    files = dict(support)
    for target, value in seed.items():
        parts = target.split(".")
        for length in range(len(parts) - 1, 0, -1):
            module = "/".join(parts[:length])
            if path := next((name for name in (f"{module}.py", f"{module}/__init__.py") if name in files), None):
                files[path] = _assigned(files[path], ".".join(parts[length:]), value)
                break
    return files


def _guarded(code: str) -> str:
    return _GUARD + textwrap.indent(code, "    ")


def _run_of(server: str, *, http: bool) -> str:
    return f'{server}.run(transport="streamable-http")' if http else f"{server}.run()"


def _made_by(value: ast.expr) -> str:
    return ast.unparse(value.func) if isinstance(value, ast.Call) else ""


def _server_name(values: Mapping[str, ast.expr]) -> str | None:
    if "mcp" in values:
        return "mcp"
    makers = ("MCPServer", "Server")
    return next((name for maker in makers for name in values if _made_by(values[name]).split(".")[-1] == maker), None)


def _app_name(values: Mapping[str, ast.expr]) -> str | None:
    """`app`, or else the last name that is given an ASGI app or something that wraps one."""
    apps: list[str] = []
    for name, value in values.items():
        mentioned = {node.id if isinstance(node, ast.Name) else getattr(node, "attr", "") for node in ast.walk(value)}
        if isinstance(value, ast.Call) and mentioned & {"streamable_http_app", "Starlette", "FastAPI", *apps}:
            apps += [] if _made_by(value).endswith(("Mount", "Config")) else [name]
    is_named_app = "app" in values and not _made_by(values["app"]).endswith("Server")
    return "app" if is_named_app else next(reversed(apps), None)


def _starts(node: ast.AST, owners: set[str | None]) -> bool:
    function = node.func if isinstance(node, ast.Call) else None
    return (
        isinstance(function, ast.Attribute)
        and isinstance(function.value, ast.Name)
        and function.value.id in owners
        and (function.attr.startswith("run") or function.attr == "Server")
    )


def _top_level_values(module: ast.Module) -> dict[str, ast.expr]:
    values = {}
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                values[name] = value
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                values[name] = value
    return values


def _assigned(source: str, name: str, value: Any) -> str:
    literal = pformat(value, sort_dicts=False, width=100)
    old = _top_level_values(ast.parse(source)).get(name)
    if old is None:
        return _appended(source, f"{name} = {literal}")
    # JSON has no sets, so a seed gives one as a list.
    is_set = isinstance(old, ast.Set | ast.SetComp) or ast.unparse(old).startswith("set(")
    return _replaced(source, old, f"set({literal})" if is_set else literal)


def _appended(source: str, code: str) -> str:
    return f"{source.rstrip()}\n\n\n{code}\n"


def _replaced(source: str, node: ast.expr | ast.stmt, code: str) -> str:
    # The parser counts columns in UTF-8 bytes.
    data = source.encode()
    starts = [0, *(match.end() for match in re.finditer(rb"\r\n|\r|\n", data))]
    begin = starts[node.lineno - 1] + node.col_offset
    end = starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
    return f"{data[:begin].decode()}{code}{data[end:].decode()}"
