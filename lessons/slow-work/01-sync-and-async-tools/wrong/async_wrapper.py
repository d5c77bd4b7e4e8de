# fails: during-a-drawing
# en: An `async def` around a blocking call still runs on the loop. Only a thread takes the wait off it.
# es: Un `async def` que envuelve una llamada bloqueante se sigue ejecutando en el bucle. Solo un hilo saca de ahí
#     la espera.
import atlas
from mcp.server import MCPServer

mcp = MCPServer("maps")


@mcp.tool()
async def find_place(place: str) -> str:
    """Give the grid square of a place."""
    return await atlas.locate(place)


@mcp.tool()
def survey(place: str) -> str:
    """Give the height of a place."""
    return atlas.read_survey(place)


@mcp.tool()
async def draw_map(place: str) -> str:
    """Draw the map around a place, and give the file's name."""
    square = await atlas.locate(place)

    async def draw() -> str:
        return atlas.draw(square)

    return await draw()
