import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

CLOCK = "test.cinema/clock"

mcp = MCPServer("cinema")


@mcp.tool()
def showtime(film: str) -> str:
    """Say when a film starts tonight."""
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    hour = cinema.films[film]
    return f"{hour}:00"
