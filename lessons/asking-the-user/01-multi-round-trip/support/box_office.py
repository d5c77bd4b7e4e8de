"""A server that asks questions before it answers."""

from typing import Annotated

import theatre
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("box-office", log_level="CRITICAL")


class Tickets(BaseModel):
    count: int


class Guest(BaseModel):
    name: str


class Agreement(BaseModel):
    agreed: bool


async def how_many(show: str) -> Elicit[Tickets]:
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on.")
    return Elicit(f"How many tickets for {show}?", Tickets)


async def who() -> Elicit[Guest]:
    return Elicit("In whose name?", Guest)


async def agree(tickets: Annotated[Tickets, Resolve(how_many)]) -> Elicit[Agreement]:
    return Elicit(f"Is {tickets.count * 15} euros all right?", Agreement)


@mcp.tool()
def list_shows() -> str:
    """List the shows that are on."""
    return ", ".join(theatre.shows)


@mcp.tool()
def book(show: str, tickets: Annotated[Tickets, Resolve(how_many)]) -> str:
    """Book tickets for a show."""
    theatre.bookings.append({"show": show, "tickets": tickets.count})
    return f"Booked {tickets.count} for {show}."


@mcp.tool()
def book_group(
    show: str,
    tickets: Annotated[Tickets, Resolve(how_many)],
    guest: Annotated[Guest, Resolve(who)],
    price: Annotated[Agreement, Resolve(agree)],
) -> str:
    """Book for a group, which takes two rounds of questions."""
    if not price.agreed:
        return "Nothing was booked."
    theatre.bookings.append({"show": show, "tickets": tickets.count, "name": guest.name})
    return f"Booked {tickets.count} for {guest.name}."
