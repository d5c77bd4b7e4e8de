# fails: refused
# en: A timeout is one kind of `MCPError`. The others are answers, and the same request would get the same one.
#     Catch `RequestTimeoutError` alone.
# es: Un tiempo de espera agotado es solo un tipo de `MCPError`. Los demás son respuestas, y la misma solicitud
#     recibiría la misma. Captura solo `RequestTimeoutError`.
import anyio
from mcp import Client, MCPError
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
        except MCPError:
            continue
    return None
