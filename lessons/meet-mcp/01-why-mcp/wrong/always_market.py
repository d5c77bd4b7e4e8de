# fails: count
# en: This looks up Market whatever was asked. Use the parameter `station`, without quotes, as the key.
# es: Esto busca Market, se pregunte lo que se pregunte. Usa como clave el parámetro `station`, sin comillas.
import city
from mcp.server import MCPServer

mcp = MCPServer("city-bikes")


@mcp.tool()
def list_stations() -> list[str]:
    """List the names of all the stations."""
    return list(city.bikes)


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes["Market"]
