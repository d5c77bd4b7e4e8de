from typing import Annotated

import theatre
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

mcp = MCPServer("box-office")
Show = Annotated[str, Field(description="The show's title, such as Hamlet.")]
Tickets = Annotated[int, Field(ge=1, le=6, description="How many tickets to book.")]


class Programmes(BaseModel):
    copies: int = Field(ge=0, le=6)


def can_show_forms(ctx: Context) -> bool:
    declared = ctx.client_capabilities and ctx.client_capabilities.elicitation
    return declared is not None and (declared.form is not None or declared.url is None)


async def offer(show: str) -> Elicit[Programmes]:
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on. The shows are: {', '.join(theatre.shows)}.")
    return Elicit(f"How many programmes would you like for {show}?", Programmes)


@mcp.tool()
def book(show: Show, tickets: Tickets, extra: Annotated[Programmes, Resolve(offer)]) -> str:
    """Book tickets for a show. The user is offered printed programmes."""
    copies = extra.copies
    theatre.bookings.append({"show": show, "tickets": tickets, "programmes": copies})
    return f"Booked {tickets} for {show}. Programmes: {copies}."
