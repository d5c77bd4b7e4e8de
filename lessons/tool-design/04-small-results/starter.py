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
) -> list[dict[str, Any]]:
    """Find a customer's orders by their full name."""
    return [
        {"order_id": order_id, **order}
        for order_id, order in shop.orders.items()
        if order["customer"] == customer and status in ("any", order["status"])
    ]
