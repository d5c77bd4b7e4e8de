# fails: name-and-version
# en: That is today's version, copied by hand, and it will be wrong after the next release. Read `shelf.VERSION`.
# es: Esa es la versión de hoy, copiada a mano, y dejará de ser cierta con la siguiente. Lee `shelf.VERSION`.
import shelf
from mcp.server import MCPServer

mcp = MCPServer(
    "seed-library",
    version="1.2.0",
    instructions="Call packets_left before you promise anyone seeds.",
)


@mcp.tool()
def packets_left(plant: str) -> int:
    """Count the packets of seeds that are left for one plant."""
    return shelf.packets.get(plant, 0)
