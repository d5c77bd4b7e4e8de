from typing import Annotated, Literal

import theatre
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

mcp = MCPServer("box-office")
Show = Annotated[str, Field(description="The show's title, such as Hamlet.")]


class Seats(BaseModel):
    tickets: int = Field(ge=1, le=6)
    area: Literal["stalls", "balcony"]
    wheelchair: bool = False


async def ask_seats(show: str) -> Elicit[Seats]:
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on. The shows are: {', '.join(theatre.shows)}.")
    return Elicit(f"Where would you like to sit for {show}?", Seats)


@mcp.tool()
def book(show: Show, seats: Annotated[Seats, Resolve(ask_seats)]) -> str:
    """Book tickets for a show. The user is asked to choose the seats."""
    theatre.bookings.append({"show": show, **seats.model_dump()})
    return f"Booked {seats.tickets} in the {seats.area} for {show}."
