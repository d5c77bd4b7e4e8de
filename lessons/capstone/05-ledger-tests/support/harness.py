"""Calls the ledger in memory, as a customer who has signed in."""

import db
from mcp import Client
from mcp.types import CallToolResult

user = ""
scopes: list[str] = []


def reset() -> None:
    """Put the ledger back as it starts: ada has 420 credits, and bo has 120."""
    db.query("DROP TABLE IF EXISTS entries")
    db.create()


async def call(account: str, tool: str, *, scope: str = "ledger:read ledger:write", **arguments) -> CallToolResult:
    from server import mcp

    global user, scopes
    user, scopes = account, scope.split()
    async with Client(mcp) as client:
        return await client.call_tool(tool, arguments)
