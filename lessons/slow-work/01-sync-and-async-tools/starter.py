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
    return atlas.draw(square)
