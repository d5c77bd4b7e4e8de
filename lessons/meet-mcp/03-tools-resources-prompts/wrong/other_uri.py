# fails: prices
# en: A client finds a resource by its exact URI, not by the function's name. Use `bikes://prices`.
# es: Un cliente encuentra un recurso por su URI exacta, no por el nombre de la función. Usa `bikes://prices`.
import city
from mcp.server import MCPServer

mcp = MCPServer("city-bikes")


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]


@mcp.resource("bikes://price_list")
def price_list() -> str:
    """What a ride costs."""
    return city.prices


@mcp.prompt()
def plan_ride(start: str) -> str:
    """Plan a ride from one station."""
    return f"Check that there is a bike at {start}, then help me plan a ride from there."
