import city
from mcp.server.fastmcp import FastMCP

ADVICE = "Count the bikes before you promise one."

mcp = FastMCP("city-bikes", ADVICE)


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]
