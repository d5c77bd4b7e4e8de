# fails: introduction
# en: The server starts, but it has lost its instructions. Pass them with `instructions=ADVICE`.
# es: El servidor arranca, pero ha perdido sus instrucciones. Pásalas con `instructions=ADVICE`.
import city
from mcp.server import MCPServer

ADVICE = "Count the bikes before you promise one."

mcp = MCPServer("city-bikes")


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]
