# fails: choices
# en: With a plain `str`, the model has to guess the shop's words, and a wrong guess finds nothing. Use `Literal`.
# es: Con un simple `str`, el modelo tiene que adivinar las palabras de la tienda, y si falla no encuentra nada. Usa
#     `Literal`.
from typing import Annotated, Any, Literal

import shop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

mcp = MCPServer("bookshop")


@mcp.tool()
def get_order(order_id: Annotated[str, Field(description="The order's id, such as A-1001")]) -> dict[str, Any]:
    """Get the details of one order. If you have only the customer's name, use search_orders first."""
    if order_id not in shop.orders:
        raise ToolError(f"There is no order {order_id}.")
    return shop.orders[order_id]


@mcp.tool()
def search_orders(
    customer: Annotated[str, Field(description="The customer's full name, such as Ana Ruiz")],
    status: Annotated[str, Field(description="paid means not sent yet")] = "any",
) -> list[str]:
    """Find the ids of one customer's orders. For the details of an order, pass its id to get_order."""
    return [
        order_id
        for order_id, order in shop.orders.items()
        if order["customer"] == customer and status in ("any", order["status"])
    ]
