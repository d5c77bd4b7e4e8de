import theatre
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("box-office")


@mcp.tool()
def book_seat(seat: str, guest: str) -> str:
    """Book one seat for tonight."""
    if not theatre.licence_key:
        raise MCPError(code=-32603, message="The server has no licence key. Its operator must set one.")
    free = ", ".join(name for name, holder in theatre.seats.items() if holder is None) or "none"
    if seat not in theatre.seats:
        raise ToolError(f"There is no seat {seat}. Free seats: {free}.")
    if theatre.seats[seat] is not None:
        raise ToolError(f"{seat} is taken. Free seats: {free}.")
    theatre.seats[seat] = guest
    return f"{seat} is booked for {guest}."
