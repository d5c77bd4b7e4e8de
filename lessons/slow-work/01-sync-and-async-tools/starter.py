import anyio
import atlas
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("maps")


def require_known(place: str) -> None:
    if place not in atlas.squares:
        raise ToolError(f"No such place. Choose from: {', '.join(atlas.squares)}.")


@mcp.tool()
async def find_place(place: str) -> str:
    """Give the grid square of a place."""
    require_known(place)
    return await atlas.locate(place)


@mcp.tool()
async def survey(place: str) -> str:
    """Give the height of a place."""
    require_known(place)
    return atlas.read_survey(place)


@mcp.tool()
async def draw_map(place: str) -> str:
    """Draw the map around a place, and give the file's name."""
    require_known(place)
    square = await atlas.locate(place)
    return atlas.draw(square)
