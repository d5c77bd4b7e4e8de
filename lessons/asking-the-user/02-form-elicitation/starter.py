from typing import Annotated, Literal

import theatre
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

mcp = MCPServer("box-office")
Show = Annotated[str, Field(description="The show's title, such as Hamlet.")]


@mcp.tool()
def book(show: Show, tickets: int, area: str, wheelchair: bool) -> str:
    """Book tickets for a show."""
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on. The shows are: {', '.join(theatre.shows)}.")
    theatre.bookings.append({"show": show, "tickets": tickets, "area": area, "wheelchair": wheelchair})
    return f"Booked {tickets} in the {area} for {show}."
