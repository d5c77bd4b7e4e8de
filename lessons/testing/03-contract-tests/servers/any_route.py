from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from pydantic import BaseModel, Field

mcp = MCPServer("rail")


class Fare(BaseModel):
    cents: int


@mcp.tool()
def quote_fare(
    route: Any,
    seat: Literal["standard", "first"] = "standard",
    passengers: Annotated[int, Field(ge=1, le=6)] = 1,
) -> Fare:
    """Price a journey."""
    return Fare(cents=passengers * (4000 if seat == "first" else 2500))
