# fails: null-size
# en: `| None` lets `null` through, and the default does not replace it. Leave `| None` out of the hint for `size`.
# es: `| None` deja pasar `null`, y el valor por defecto no lo sustituye. Quita `| None` de la anotación de `size`.
from typing import Literal

import cafe
from mcp.server import MCPServer

mcp = MCPServer("cafe")


@mcp.tool()
def order_coffee(
    customer: str,
    size: Literal["small", "medium", "large"] | None = "medium",
    sugars: int | None = None,
) -> str:
    """Order a coffee for a customer. Leave out sugars for their usual."""
    if sugars is None:
        sugars = cafe.usual_sugars(customer)
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
