# fails: gives-up
# en: The pause has to grow: 1 second before the second attempt, and 2 before the third.
# es: La pausa tiene que crecer: 1 segundo antes del segundo intento y 2 antes del tercero.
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
        await anyio.sleep(1 if attempt else 0)
        try:
            return await client.call_tool(name, arguments, read_timeout_seconds=2)
        except RequestTimeoutError:
            continue
    return None
