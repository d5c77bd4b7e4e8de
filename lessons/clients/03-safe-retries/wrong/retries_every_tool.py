# fails: unsafe
# en: The first call had already acted when its reply was late, so the retry acts again. Repeat only a read-only or
#     idempotent tool.
# es: La primera llamada ya había actuado cuando su respuesta se retrasó, así que el reintento actúa otra vez.
#     Repite solo una herramienta de solo lectura o idempotente.
import anyio
from mcp import Client, RequestTimeoutError
from mcp.types import CallToolResult


async def can_repeat(client: Client, name: str) -> bool:
    listing = await client.list_tools()
    hints = next((tool.annotations for tool in listing.tools if tool.name == name), None)
    return bool(hints and (hints.read_only_hint or hints.idempotent_hint))


async def call_safely(client: Client, name: str, arguments: dict) -> CallToolResult | None:
    attempts = 3
    for attempt in range(attempts):
        await anyio.sleep(attempt)
        try:
            return await client.call_tool(name, arguments, read_timeout_seconds=2)
        except RequestTimeoutError:
            continue
    return None
