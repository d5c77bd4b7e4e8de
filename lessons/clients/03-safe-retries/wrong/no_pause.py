# fails: gives-up
# en: Retrying at once adds load to a server that is already struggling. Wait 1 second, and then 2.
# es: Reintentar de inmediato carga aún más a un servidor que ya va mal. Espera 1 segundo, y después 2.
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
        try:
            return await client.call_tool(name, arguments, read_timeout_seconds=2)
        except RequestTimeoutError:
            continue
    return None
