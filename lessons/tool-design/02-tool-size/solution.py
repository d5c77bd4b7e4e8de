from typing import Any, Literal

import shop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("bookshop")


@mcp.tool()
def get_order(order_id: str) -> dict[str, Any]:
    """Get the details of one order, such as A-1001. If you have only a name, use search_orders first."""
    if order_id not in shop.orders:
        raise ToolError(f"There is no order {order_id}.")
    return shop.orders[order_id]


@mcp.tool()
def search_orders(customer: str, status: Literal["any", "paid", "shipped", "cancelled"] = "any") -> list[str]:
    """Find the ids of a customer's orders by their full name. For details, pass an id to get_order."""
    return [
        order_id
        for order_id, order in shop.orders.items()
        if order["customer"] == customer and status in ("any", order["status"])
    ]


@mcp.tool()
def cancel_order(order_id: str) -> str:
    """Cancel an order that has not been shipped, and refund it in full. This cannot be undone."""
    order = get_order(order_id)
    if order["status"] != "paid":
        raise ToolError(f"{order_id} is already {order['status']}, so it cannot be cancelled.")
    order["status"] = "cancelled"
    shop.stock[order["title"]] += order["copies"]
    shop.refunds.append({"order_id": order_id, "cents": order["cents"]})
    return f"Cancelled {order_id} and refunded {order['cents']} cents."
