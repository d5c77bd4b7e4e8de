# fails: during-a-survey
# en: `survey` awaits nothing and blocks the loop. As a plain `def` it would get a thread.
# es: `survey` no usa `await` y bloquea el bucle. Como `def` normal recibiría un hilo.
import anyio
import atlas
from mcp.server import MCPServer

mcp = MCPServer("maps")


@mcp.tool()
async def find_place(place: str) -> str:
    """Give the grid square of a place."""
    return await atlas.locate(place)


@mcp.tool()
async def survey(place: str) -> str:
    """Give the height of a place."""
    return atlas.read_survey(place)


@mcp.tool()
async def draw_map(place: str) -> str:
    """Draw the map around a place, and give the file's name."""
    square = await atlas.locate(place)
    return await anyio.to_thread.run_sync(atlas.draw, square)
