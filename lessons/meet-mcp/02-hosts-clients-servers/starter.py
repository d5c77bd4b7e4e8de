import city
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("city-bikes")


@mcp.tool()
def list_stations() -> list[str]:
    """List the names of all the stations."""
    return list(city.bikes)


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]


@mcp.tool()
def reserve_bike(station: str) -> str:
    """Reserve one bike at a station."""
    if city.bikes[station] == 0:
        raise ToolError(f"There are no free bikes at {station}.")
    city.bikes[station] -= 1
    city.reservations.append({"station": station, "rider": "someone"})
    return f"Reserved a bike at {station} for someone."
