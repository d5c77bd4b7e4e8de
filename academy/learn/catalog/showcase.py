"""The example on the landing page. A test runs it in the sandbox, so the reply shown is the one that the SDK sends."""

import json
from collections.abc import Sequence
from functools import cache

from academy.content.markdown.code import code_html
from academy.content.protocol import pretty_json, replies_in
from academy.content.records import Request, RequestBlock, Sample
from academy.grading.jsonish import as_object
from academy.grading.wire import request_line

SOURCE = """\
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("pantry")
STOCK = {"rice": 4, "beans": 2}

@mcp.tool()
def count(item: str) -> int:
    if item not in STOCK:
        raise ToolError(f"Try one of {list(STOCK)}")
    return STOCK[item]
"""
CALL = {"name": "count", "arguments": {"item": "rize"}}
RESULT = {
    "isError": True,
    "content": [{"type": "text", "text": "Error executing tool count: Try one of ['rice', 'beans']"}],
}
_BLOCK = RequestBlock((Request(request_line("tools/call", CALL), f"tools/call {json.dumps(CALL)}"),))
SAMPLE = Sample(SOURCE, line=1, runnable=True, blocks=(_BLOCK,))


@cache
def showcase() -> dict[str, str]:
    return {
        "source_html": code_html(SOURCE, "python"),
        "call_html": code_html(_BLOCK.shown, "js"),
        "result_html": code_html(_compact(RESULT), "json"),
    }


def print_replies(lines: Sequence[str], full: bool) -> str:
    """Only the result or the error of each, which is all that a newcomer needs."""
    messages = map(as_object, replies_in(lines, full))
    return "\n".join(_compact(as_object(each.get("result") or each.get("error") or each)) for each in messages)


def _compact(members: dict[str, object]) -> str:
    shown = (f"{pretty_json(name)}: {json.dumps(value)}" for name, value in members.items() if name != "resultType")
    return "{" + ",\n ".join(shown) + "}"
