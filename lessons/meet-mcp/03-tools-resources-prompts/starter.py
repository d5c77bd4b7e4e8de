import city
from mcp.server import MCPServer

mcp = MCPServer("city-bikes")


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]


@mcp.tool()
def price_list() -> str:
    """What a ride costs."""
    return city.prices


@mcp.tool()
def plan_ride(start: str) -> str:
    """Plan a ride from one station."""
    return f"Check that there is a bike at {start}, then help me plan a ride from there."
