from typing import Literal

import cafe
from mcp.server import MCPServer

mcp = MCPServer("cafe")


@mcp.tool()
def order_coffee(
    customer: str,
    size: Literal["small", "medium", "large"] = "medium",
    sugars: int | None = None,
) -> str:
    """Order a coffee for a customer. Leave out sugars for their usual."""
    if sugars is None:
        sugars = cafe.usual_sugars(customer)
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
