from typing import Literal

import cafe
from mcp.server import MCPServer

mcp = MCPServer("cafe")


@mcp.tool()
def order_coffee(
    customer: str,
    size: str,
    sugars: int,
) -> str:
    """Order a coffee for a customer."""
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
