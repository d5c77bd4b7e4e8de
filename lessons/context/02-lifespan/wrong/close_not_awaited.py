# fails: shared
# en: `close` is async, so it does nothing until you `await` it.
# es: `close` es asíncrona, así que no hace nada hasta que la esperas con `await`.
from contextlib import asynccontextmanager
from dataclasses import dataclass

import links
from mcp import Client
from mcp.server import MCPServer
from mcp.server.mcpserver import Context


@dataclass
class Systems:
    database: links.Link
    radio: links.Link


@asynccontextmanager
async def lifespan(server: MCPServer):
    database = await links.connect("database")
    try:
        radio = await links.connect("radio")
        try:
            yield Systems(database, radio)
        finally:
            radio.close()
    finally:
        await database.close()


mcp = MCPServer("bikes", lifespan=lifespan)


@mcp.tool()
async def free_bikes(station: str, ctx: Context[Systems]) -> int:
    """Count the free bikes at a station."""
    database = ctx.request_context.lifespan_context.database
    return await database.free_bikes(station)


@mcp.tool()
async def unlock(station: str, ctx: Context[Systems]) -> str:
    """Unlock a bike at a station."""
    radio = ctx.request_context.lifespan_context.radio
    await radio.unlock(station)
    return "Unlocked."


async def one_day(tools: list[str], station: str = "harbour") -> list[str]:
    """Check uses this to start the server, call those tools and stop it. Leave it as it is."""
    async with Client(mcp) as client:
        results = [await client.call_tool(tool, {"station": station}) for tool in tools]
    return [result.content[0].text for result in results]
