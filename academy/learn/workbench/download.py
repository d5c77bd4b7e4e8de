"""Download: a learner's server as a zip, edited so that it runs on their own computer as it ran here."""

import ast
import io
import re
import textwrap
import zipfile
from collections.abc import Mapping
from pprint import pformat
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from academy.sandbox.downloads import pinned_versions

_GUARD = 'if __name__ == "__main__":\n'
# The packages whose versions decide what goes over the wire. They bring the rest.
_PINNED = ("mcp", "pydantic", "anyio")


def archive_response(name: str, source: str, support: Mapping[str, str], seed: Mapping[str, Any]) -> HttpResponse:
    files = {
        "README.md": render_to_string("learn/workbench/download/README.md", {"name": name}).lstrip(),
        "requirements.txt": "".join(f"{package}=={pinned_versions()[package]}\n" for package in _PINNED),
        **seeded(support, seed),
        "server.py": with_guarded_run(source),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip")}
    return HttpResponse(content.getvalue(), content_type="application/zip", headers=headers)


def with_guarded_run(source: str) -> str:
    """The server's file, so that running it serves and importing it does not."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Unfinished code may be downloaded too.
        return source if "mcp.run(" in source else _appended(source, f"{_GUARD}    mcp.run()")
    name = _server_name(module)
    if name is None:
        return source
    for statement in module.body:
        if isinstance(statement, ast.Expr) and _starts(statement.value, name):
            call = ast.get_source_segment(source, statement) or ""
            if statement.col_offset == 0:
                return _replaced(source, statement, _GUARD + textwrap.indent(call, "    "))
    if any(_starts(node, name) for node in ast.walk(module)):
        return source
    return _appended(source, f"{_GUARD}    {name}.run()")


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


def _server_name(module: ast.Module) -> str | None:
    values = _top_level_values(module)
    if "mcp" in values:
        return "mcp"
    calls = ((name, value) for name, value in values.items() if isinstance(value, ast.Call))
    return next((name for name, call in calls if ast.unparse(call.func).endswith("MCPServer")), None)


def _starts(node: ast.AST, server: str) -> bool:
    function = node.func if isinstance(node, ast.Call) else None
    return (
        isinstance(function, ast.Attribute)
        and isinstance(function.value, ast.Name)
        and function.value.id == server
        and function.attr.startswith("run")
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
