import anyio
from mcp import Client, RequestTimeoutError
from mcp.types import CallToolResult


async def can_repeat(client: Client, name: str) -> bool:
    listing = await client.list_tools()
    hints = next((tool.annotations for tool in listing.tools if tool.name == name), None)
    return bool(hints and (hints.read_only_hint or hints.idempotent_hint))


async def call_safely(client: Client, name: str, arguments: dict) -> CallToolResult | None:
    attempts = 3 if await can_repeat(client, name) else 1
    for attempt in range(attempts):
        await anyio.sleep(attempt)
        try:
            return await client.call_tool(name, arguments, read_timeout_seconds=2)
        except RequestTimeoutError:
            continue
    return None
