"""Two small jobs that every client has."""

from mcp import Client
from mcp.types import CallToolResult, Tool


async def list_all(client: Client) -> list[Tool]:
    """The server's tools, from all pages."""
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor is not None:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def text_of(result: CallToolResult) -> str:
    """The text blocks of a result, one to a line."""
    return "\n".join(block.text for block in result.content if block.type == "text")
