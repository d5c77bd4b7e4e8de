# fails: count
# en: The function is right, but the server does not offer it. Put `@mcp.tool()` on the line above it.
# es: La función es correcta, pero el servidor no la ofrece. Pon `@mcp.tool()` en la línea de encima.
import city
from mcp.server import MCPServer

mcp = MCPServer("city-bikes")


@mcp.tool()
def list_stations() -> list[str]:
    """List the names of all the stations."""
    return list(city.bikes)


def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]
