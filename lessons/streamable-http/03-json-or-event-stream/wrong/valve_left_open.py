# fails: hang-up
# en: A cancelled tool never reaches the line after its loop. Close the valve in `finally`.
# es: Una herramienta cancelada no llega a la línea que sigue al bucle. Cierra la válvula en `finally`.
import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

mcp = MCPServer("greenhouse")


@mcp.tool()
async def water(beds: list[str], ctx: Context) -> int:
    """Water these beds in turn, and return how many were watered."""
    greenhouse.open_valve()
    for done, bed in enumerate(beds, start=1):
        await greenhouse.soak(bed)
        await ctx.report_progress(done, len(beds))
    greenhouse.close_valve()
    return len(beds)


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
