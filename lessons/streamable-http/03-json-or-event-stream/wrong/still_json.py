# fails: streams
# en: With `json_response=True` the reply is one JSON object, so the SDK drops every notification.
# es: Con `json_response=True` la respuesta es un único objeto JSON, así que el SDK descarta las notificaciones.
import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

mcp = MCPServer("greenhouse")


@mcp.tool()
async def water(beds: list[str], ctx: Context) -> int:
    """Water these beds in turn, and return how many were watered."""
    greenhouse.open_valve()
    try:
        for done, bed in enumerate(beds, start=1):
            await greenhouse.soak(bed)
            await ctx.report_progress(done, len(beds))
    finally:
        greenhouse.close_valve()
    return len(beds)


if __name__ == "__main__":
    mcp.run(transport="streamable-http", json_response=True)
