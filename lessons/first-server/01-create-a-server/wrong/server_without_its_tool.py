# fails: tool-works
# en: The server has its name, but the function has lost `@mcp.tool()`, so no client can call it. Put that line
#     back.
# es: El servidor ya tiene nombre, pero la función se quedó sin `@mcp.tool()` y ningún cliente puede llamarla.
#     Vuelve a poner esa línea.
import shelf
from mcp.server import MCPServer

mcp = MCPServer(
    "seed-library",
    version=shelf.VERSION,
    instructions="Call packets_left before you promise anyone seeds.",
)


def packets_left(plant: str) -> int:
    """Count the packets of seeds that are left for one plant."""
    return shelf.packets.get(plant, 0)
