import os
from typing import Annotated

import city
from mcp.server import MCPServer
from mcp.server.mcpserver import Resolve
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bikes")


@mcp.tool()
def free_bikes(station: str) -> int:
    """Count the free bikes at a station."""
    return city.stations[station]


@mcp.tool()
def rent(station: str, rider: str) -> str:
    """Rent a bike at a station."""
    city.stations[station] -= 1
    city.rentals.append({"rider": rider, "station": station})
    return "The bike is unlocked."


@mcp.tool()
def count_rentals(rider: str) -> int:
    """Count the bikes that the user has rented."""
    return sum(rental["rider"] == rider for rental in city.rentals)
