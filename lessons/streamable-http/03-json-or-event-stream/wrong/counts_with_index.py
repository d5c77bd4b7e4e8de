# fails: streams
# en: `index` finds the first place of a name, so a bed that is asked for twice repeats its number. Count with
#     `enumerate`.
# es: `index` encuentra la primera posición de un nombre, así que una parcela pedida dos veces repite su número.
#     Cuenta con `enumerate`.
import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

mcp = MCPServer("greenhouse")


@mcp.tool()
async def water(beds: list[str], ctx: Context) -> int:
    """Water these beds in turn, and return how many were watered."""
    greenhouse.open_valve()
    try:
        for bed in beds:
            await greenhouse.soak(bed)
            await ctx.report_progress(beds.index(bed) + 1, len(beds))
    finally:
        greenhouse.close_valve()
    return len(beds)


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
