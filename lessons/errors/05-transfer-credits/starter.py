import json
from typing import Any

import crew
from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent

mcp = MCPServer("crew-credits")


def reply(body: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(body))
    return CallToolResult(content=[text], structured_content=body, is_error=is_error)


@mcp.tool()
def transfer_credits(from_alias: str, to_alias: str, amount: float) -> CallToolResult:
    """Move credits from one crew member to another."""
    crew.balances[from_alias] -= amount
    crew.balances[to_alias] += amount
    return reply({"ok": True, "transfer_id": crew.new_transfer_id()})
