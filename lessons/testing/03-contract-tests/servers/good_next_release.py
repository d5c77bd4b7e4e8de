from enum import StrEnum
from typing import Annotated

from mcp.server import MCPServer
from pydantic import BaseModel, Field

mcp = MCPServer("rail")


class Seat(StrEnum):
    FIRST = "first"
    STANDARD = "standard"


class Quote(BaseModel):
    currency: str = "EUR"
    cents: Annotated[int, Field(description="The price for the whole party.")]


@mcp.tool()
async def list_routes() -> list[str]:
    """Name the routes."""
    return ["coast", "valley"]


@mcp.tool()
async def quote_fare(
    route: Annotated[str, Field(description="The name of a route.")],
    passengers: Annotated[int, Field(ge=1, le=6, description="The size of the party.")] = 1,
    bicycle: bool = False,
    seat: Seat = Seat.STANDARD,
) -> Quote:
    """Say what a journey would cost, without booking it."""
    return Quote(cents=passengers * (4200 if seat is Seat.FIRST else 2600) + 300 * bicycle)
