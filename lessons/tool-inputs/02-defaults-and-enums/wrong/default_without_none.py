# fails: null-sugars
# en: `int = None` lets the argument be left out, but still refuses `null`. Write `int | None = None`.
# es: `int = None` permite omitir el argumento, pero sigue rechazando `null`. Escribe `int | None = None`.
from typing import Literal

import cafe
from mcp.server import MCPServer

mcp = MCPServer("cafe")


@mcp.tool()
def order_coffee(
    customer: str,
    size: Literal["small", "medium", "large"] = "medium",
    sugars: int = None,
) -> str:
    """Order a coffee for a customer. Leave out sugars for their usual."""
    if sugars is None:
        sugars = cafe.usual_sugars(customer)
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
