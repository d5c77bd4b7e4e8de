import anyio
from mcp import Client, MCPError, RequestTimeoutError
from mcp.types import CallToolResult


async def call_safely(client: Client, name: str, arguments: dict) -> CallToolResult | None:
    for _ in range(3):
        try:
            return await client.call_tool(name, arguments, read_timeout_seconds=2)
        except MCPError:
            continue
    return None
