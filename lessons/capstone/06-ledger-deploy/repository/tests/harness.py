"""Calls the running ledger over HTTP, as a customer who has signed in."""

import os

from dev.run import seed
from dev.services import issue_token
from mcp import Client
from mcp.client.oauth import BearerAuth
from mcp.types import CallToolResult


def reset() -> None:
    """Put the ledger back as it starts: ada has 420 credits, and bo has 120."""
    seed()


async def call(account: str, tool: str, *, scope: str = "ledger:read ledger:write", **arguments) -> CallToolResult:
    url = os.environ["LEDGER_URL"]
    async with Client(url, auth=BearerAuth(issue_token(account, url, scope))) as client:
        return await client.call_tool(tool, arguments)
