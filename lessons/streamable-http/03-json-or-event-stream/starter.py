import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

mcp = MCPServer("greenhouse")


@mcp.tool()
async def water(beds: list[str], ctx: Context) -> int:
    """Water these beds in turn, and return how many were watered."""
    greenhouse.open_valve()
    for bed in beds:
        await greenhouse.soak(bed)
    greenhouse.close_valve()
    return len(beds)


if __name__ == "__main__":
    mcp.run(transport="streamable-http", json_response=True)
