import theatre
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("box-office")


@mcp.tool()
def book_seat(seat: str, guest: str) -> str:
    """Book one seat for tonight."""
    if not theatre.licence_key:
        raise ToolError("The server has no licence key.")
    if seat not in theatre.seats:
        raise MCPError(code=-32602, message="Invalid params")
    if theatre.seats[seat] is not None:
        raise MCPError(code=-32603, message="Seat taken")
    theatre.seats[seat] = guest
    return f"{seat} is booked for {guest}."
