import city
from mcp.server import MCPServer

mcp = MCPServer("city-bikes")


@mcp.tool()
def list_stations() -> list[str]:
    """List the names of all the stations."""
    return list(city.bikes)


def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return 0
