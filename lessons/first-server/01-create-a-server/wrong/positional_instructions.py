# fails: instructions
# en: The second positional argument is the server's title, not its instructions. Write `instructions=` before the
#     sentence.
# es: El segundo argumento posicional es el título del servidor, no sus instrucciones. Escribe `instructions=`
#     delante de la frase.
import shelf
from mcp.server import MCPServer

mcp = MCPServer("seed-library", "Call packets_left first.", version=shelf.VERSION)


@mcp.tool()
def packets_left(plant: str) -> int:
    """Count the packets of seeds that are left for one plant."""
    return shelf.packets.get(plant, 0)
