# fails: no-licence
# en: No other seat will get past a missing licence key, so this is not the model's to solve. Raise `MCPError` with
#     the code -32603.
# es: Ningún otro asiento va a sortear la falta de licencia, así que no es algo que el modelo pueda resolver. Lanza
#     `MCPError` con el código -32603.
import theatre
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("box-office")


@mcp.tool()
def book_seat(seat: str, guest: str) -> str:
    """Book one seat for tonight."""
    if not theatre.licence_key:
        raise ToolError("The server has no licence key. Its operator must set one.")
    free = ", ".join(name for name, holder in theatre.seats.items() if holder is None) or "none"
    if seat not in theatre.seats:
        raise ToolError(f"There is no seat {seat}. Free seats: {free}.")
    if theatre.seats[seat] is not None:
        raise ToolError(f"{seat} is taken. Free seats: {free}.")
    theatre.seats[seat] = guest
    return f"{seat} is booked for {guest}."
