"""The example on the landing page. A test runs it in the sandbox, so the reply shown is the one that the SDK sends."""

import json
from functools import cache

from academy.content.markdown.code import code_html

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


@cache
def showcase() -> dict[str, str]:
    result = ",\n ".join(f'"{name}": {json.dumps(value)}' for name, value in RESULT.items())
    return {
        "source_html": code_html(SOURCE, "python"),
        "call_html": code_html(json.dumps(CALL), "json"),
        "result_html": code_html(f"{{{result}}}", "json"),
    }
