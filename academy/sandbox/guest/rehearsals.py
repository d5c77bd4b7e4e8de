"""Sample jobs, run for their side effects: modules imported, validators built, WebAssembly compiled."""

import json
from typing import Any

from . import templates

_SERVER = '''
import json
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

import store

mcp = MCPServer("rehearsal")

@mcp.tool()
def share(name: str, parts: Annotated[float, Field(allow_inf_nan=False)]) -> CallToolResult:
    """Share something out."""
    if parts < 0:
        raise ToolError(f"{parts:g} is negative.")
    body = {"ok": True, "each": round(store.amounts[name] / parts, 2)}
    return CallToolResult(content=[TextContent(type="text", text=json.dumps(body))], structured_content=body)
'''
_SECOND_TOOL = """
@mcp.tool()
async def describe(count: int) -> dict[str, Any]:
    return {"count": count}
"""
_OTHER_FEATURES = """
class Receipt(BaseModel):
    total: int
    kind: Literal["a", "b"] = "a"

@mcp.tool()
async def receipt(ctx: Context, items: list[str] | None = None) -> Receipt:
    await ctx.report_progress(1, 2)
    return Receipt(total=1)

@mcp.resource("notes://{name}")
def note(name: str) -> str:
    return name

@mcp.prompt()
def greet(name: str) -> str:
    return name
"""
_CLIENT = """
import anyio
from mcp import Client

async def main():
    for mode in ("auto", "legacy"):
        async with Client(mcp, mode=mode) as client:
            await client.call_tool("receipt", {})
            await client.read_resource("notes://a")
            await client.get_prompt("greet", {"name": "a"})

anyio.run(main)
"""
_TESTS = """
import pytest
from mcp import Client
from server import mcp

@pytest.mark.anyio
@pytest.mark.parametrize("parts", [1, -1])
async def test_share(parts, monkeypatch, tmp_path, caplog):
    async with Client(mcp) as client:
        result = await client.call_tool("share", {"name": "cake", "parts": parts})
    assert not result.is_error

def test_comparison():
    with pytest.raises(ValueError):
        int("x")
    assert {"a": "one", "b": [1]} == {"a": "two", "b": [pytest.approx(2)]}

def test_text():
    import unittest.mock
    assert "one" == "two"
"""
_WEB = """
import httpx2
import jwt
import mcp.client.oauth
import starlette.middleware.cors
from academy_issuer import Issuer

issuer = Issuer()
issuer.claims_of(issuer.token())
"""
_HTTP_CLIENT = """
import anyio, httpx2
from mcp import Client

async def main():
    httpx2.post("https://shop.test/mcp", data={"a": "b"})
    for mode in ("auto", "legacy"):
        async with Client("https://shop.test/mcp", mode=mode) as client:
            await client.call_tool("share", {"name": "cake", "parts": 2})

anyio.run(main)
"""
_FASTAPI = """
import fastapi.middleware.cors
import fastapi.responses
import fastapi.security

fastapi.FastAPI().get("/")(lambda: 1)
"""
_TRACING = """
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(InMemorySpanExporter()))
provider.get_tracer("rehearsal").start_span("a").end()
"""
_META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "rehearsal", "version": "1"}}

_Request = tuple[str, dict[str, Any]]


def _share(parts: object) -> _Request:
    return "tools/call", {"name": "share", "arguments": {"name": "cake", "parts": parts}}


_EVERY_REQUEST: list[_Request] = [
    *((f"{feature}/list", {}) for feature in ("tools", "resources", "resources/templates", "prompts", "unknown")),
    *map(_share, (2, 0, -1, "many")),
    ("tools/call", {"name": "receipt"}),
    ("tools/call", {"name": "describe", "arguments": {"count": 1}}),
    ("tools/call", {}),
    ("resources/read", {"uri": "notes://a"}),
    ("prompts/get", {"name": "greet", "arguments": {"name": "a"}}),
]


def _plan(requests: list[_Request], **common: object) -> dict[str, Any]:
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params | common})
        for number, (method, params) in enumerate(requests)
    ]
    sends = [{"kind": "send", "text": line, "wait": 30} for line in lines]
    steps = [*sends, {"kind": "probe", "name": "store.amounts", "wait": 30}] if requests else []
    return {"steps": steps, "seed": {"store.amounts": {"cake": 1.5}}, "files": {}}


def _job(role: str, source: str, *plans: dict[str, Any]) -> dict[str, Any]:
    support = {"store.py": "amounts = {}", "server.py": _SERVER}
    return {"role": role, "source": source, "support": support, "plans": plans}


_WHOLE_SERVER = _SERVER + _SECOND_TOOL + _OTHER_FEATURES

JOBS = {
    "snapshot": [
        _job(
            "server",
            _WHOLE_SERVER,
            _plan([("server/discover", {}), *_EVERY_REQUEST], _meta=_META),
            _plan([("initialize", _HELLO), *_EVERY_REQUEST]),
        ),
        _job("script", _WHOLE_SERVER + _CLIENT, _plan([])),
        # Python specialises bytecode once it has run a few times, and the snapshot keeps that too.
        _job("server", _SERVER + _SECOND_TOOL, *[_plan([_share(2), _share(-1)], _meta=_META)] * 20),
    ],
    "warm_up": [_job("server", _SERVER, _plan([_share(2), _share("NaN")], _meta=_META))],
    # One for each bundle.
    "pytest": [_job("tests", _TESTS, _plan([]))],
    "web": [
        _job("script", _WEB + _HTTP_CLIENT, _plan([]) | {"hosts": {"shop.test": "server.mcp"}}),
        _job("http", _WHOLE_SERVER, _plan(_EVERY_REQUEST, _meta=_META), _plan([("initialize", _HELLO)])),
    ],
    "fastapi": [_job("script", _FASTAPI, _plan([]))],
    "tracing": [_job("script", _TRACING, _plan([]))],
}
JOBS["template"] = [
    *JOBS["snapshot"],
    _job("script", templates.EVERYDAY_PYTHON, _plan([]) | {"entropy": 2**40, "epoch": 1.8e9}),
    *JOBS["warm_up"],
]
JOBS["before_forking"] = [_job("script", templates.BEFORE_FORKING, _plan([]))]
