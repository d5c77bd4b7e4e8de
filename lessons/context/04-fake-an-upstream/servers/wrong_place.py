from contextlib import asynccontextmanager

import httpx2
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError


def create_server(transport=None) -> MCPServer:
    @asynccontextmanager
    async def lifespan(server):
        async with httpx2.AsyncClient(base_url="https://weather.example.test", transport=transport, timeout=2) as web:
            yield web

    mcp = MCPServer("bikes", lifespan=lifespan)

    @mcp.tool()
    async def ride_advice(station: str, ctx: Context) -> str:
        """Say whether to ride from a station now, or wait for the rain to pass."""
        web = ctx.request_context.lifespan_context
        try:
            reply = await web.get("/rain", params={"place": "the whole city"})
            reply.raise_for_status()
        except httpx2.HTTPError:
            raise ToolError(f"There is no forecast for {station} now. Try again later.") from None
        return "wait" if reply.json()["percent"] >= 50 else "ride"

    return mcp
