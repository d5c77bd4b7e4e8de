# fails: clock
# en: The model fills in arguments, and it does not know which clock the app prefers. Read the clock only from
#     `_meta`.
# es: Los argumentos los rellena el modelo, que no sabe qué reloj prefiere la aplicación. Lee el reloj solo de
#     `_meta`.
import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

CLOCK = "test.cinema/clock"

mcp = MCPServer("cinema")


@mcp.tool()
def showtime(film: str, ctx: Context, clock: str = "24h") -> str:
    """Say when a film starts tonight."""
    client = ctx.session.client_params
    app = client.client_info.name if client else "unknown"
    cinema.visits[app] = cinema.visits.get(app, 0) + 1
    if film not in cinema.films:
        raise ToolError(f"{film} is not on. Choose from: {', '.join(cinema.films)}.")
    hour = cinema.films[film]
    meta = ctx.request_context.meta or {}
    if meta.get(CLOCK, clock) == "12h":
        return cinema.twelve_hour(hour)
    return f"{hour}:00"
