import pytest

from academy.grading.porting import ported

NEW = "from mcp.server.mcpserver import MCPServer\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            'from mcp.server.fastmcp import FastMCP  # 1.x\nñ = FastMCP("FastMCP")  # FastMCP\n',
            'from mcp.server.mcpserver import MCPServer  # 1.x\nñ = MCPServer("FastMCP")  # FastMCP\n',
        ),
        ("from fastmcp import FastMCP, Client\n", f"{NEW}from mcp import Client\n"),
        ("from fastmcp.exceptions import ToolError", "from mcp.server.mcpserver.exceptions import ToolError"),
        ("import fastmcp\nfastmcp.FastMCP()", "import mcp.server.mcpserver as fastmcp\nfastmcp.MCPServer()"),
        ("import os, httpx\nf'{httpx.get(u)}'", "import os, httpx2\nf'{httpx2.get(u)}'"),
        ("import httpx as web\nfrom httpx import URL", "import httpx2 as web\nfrom httpx2 import URL"),
        (
            "from mcp import McpError\nraise McpError(data)",
            "from mcp import MCPError\nraise MCPError.from_error_data(data)",
        ),
        (
            "from fastmcp import FastMCP\nmcp = FastMCP('a', host=H)\nmcp.run('http', path='/a')",
            f"{NEW}mcp = MCPServer('a')\nmcp.run(transport='streamable-http', host=H, streamable_http_path='/a')",
        ),
        (
            "from fastmcp import FastMCP\nmcp = FastMCP(port=1, json_response=True)\napp = mcp.http_app()",
            f"{NEW}mcp = MCPServer()\napp = mcp.streamable_http_app(json_response=True)",
        ),
        ("import requests\n", None),
        ("import httpx\ndef broken(", None),
    ],
)
def test_only_what_has_been_renamed_or_moved_changes(old, new):
    assert ported(old) == new
