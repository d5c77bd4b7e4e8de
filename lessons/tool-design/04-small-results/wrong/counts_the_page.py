# fails: first-page
# en: This counts the page, so the model thinks that it has seen everything. Count the matches before you cut.
# es: Esto cuenta la página, así que el modelo cree que lo ha visto todo. Cuenta las coincidencias antes de recortar.
from typing import Annotated, Any, Literal

import shop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

mcp = MCPServer("bookshop")


@mcp.tool()
def get_order(order_id: str) -> dict[str, Any]:
    """Get the details of one order, such as A-1001. If you have only a name, use search_orders first."""
    if order_id not in shop.orders:
        raise ToolError(f"There is no order {order_id}.")
    return shop.orders[order_id]


@mcp.tool()
def search_orders(
    customer: str,
    status: Literal["any", "paid", "shipped", "cancelled"] = "any",
    limit: Annotated[int, Field(ge=1, le=20)] = 5,
    offset: Annotated[int, Field(ge=0, description="The next_offset of the previous result")] = 0,
) -> dict[str, Any]:
    """Find a customer's orders by their full name, newest first. For details, pass an id to get_order."""
    found = [
        {"order_id": order_id, "title": order["title"], "status": order["status"]}
        for order_id, order in sorted(shop.orders.items(), reverse=True)
        if order["customer"] == customer and status in ("any", order["status"])
    ]
    end = offset + limit
    return {
        "total": len(found[offset:end]),
        "orders": found[offset:end],
        "next_offset": end if end < len(found) else None,
    }
