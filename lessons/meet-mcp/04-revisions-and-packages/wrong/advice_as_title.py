# fails: introduction
# en: In version 2 the second argument is the title, so the model never gets this advice. Write `instructions=ADVICE`.
# es: En la versión 2 el segundo argumento es el título, así que el modelo nunca recibe este consejo. Escribe
#     `instructions=ADVICE`.
import city
from mcp.server import MCPServer

ADVICE = "Count the bikes before you promise one."

mcp = MCPServer("city-bikes", ADVICE)


@mcp.tool()
def bikes_at(station: str) -> int:
    """Count the free bikes at one station."""
    return city.bikes[station]
