from typing import Annotated, Literal

from mcp.server import MCPServer
from pydantic import BaseModel, Field

mcp = MCPServer("rail")


class Fare(BaseModel):
    cents: int


@mcp.tool()
def quote_fare(
    route: str,
    seat: Literal["standard", "first"] = "standard",
    passengers: Annotated[int, Field(ge=2, le=6)] = 2,
) -> Fare:
    """Price a journey."""
    return Fare(cents=passengers * (4000 if seat == "first" else 2500))
