# fails: not-the-usual
# en: `or` treats 0 as missing, so someone who asks for no sugar gets their usual. Test `sugars is None`.
# es: `or` trata el 0 como si faltara, y quien pide el café sin azúcar recibe la de siempre. Comprueba `sugars is
#     None`.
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
    sugars = sugars or cafe.usual_sugars(customer)
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
