# fails: clock
# en: The next request gets the last one's clock. Read it from each request, and keep nothing.
# es: La siguiente solicitud recibe el reloj de la anterior. Léelo de cada solicitud y no guardes nada.
import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

CLOCK = "test.cinema/clock"

remembered = {}
mcp = MCPServer("cinema")


@mcp.tool()
def showtime(film: str, ctx: Context) -> str:
    """Say when a film starts tonight."""
    client = ctx.session.client_params
    app = client.client_info.name if client else "unknown"
    cinema.visits[app] = cinema.visits.get(app, 0) + 1
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    hour = cinema.films[film]
    meta = ctx.request_context.meta or {}
    remembered.update(meta)
    if remembered.get(CLOCK) == "12h":
        return cinema.twelve_hour(hour)
    return f"{hour}:00"
