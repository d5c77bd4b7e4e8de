import city
from mcp.server import MCPServer

ADVICE = "Count the bikes before you promise one."

mcp = MCPServer("city-bikes", instructions=ADVICE)


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]
