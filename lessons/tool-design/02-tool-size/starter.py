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
def set_status(order_id: str, status: str) -> str:
    """Set the status of an order."""
    shop.orders[order_id]["status"] = status
    return "Done."


@mcp.tool()
def add_stock(title: str, copies: int) -> str:
    """Put copies of a book on the shelf."""
    shop.stock[title] += copies
    return "Done."


@mcp.tool()
def add_refund(order_id: str, cents: int) -> str:
    """Send money back to a customer."""
    shop.refunds.append({"order_id": order_id, "cents": cents})
    return "Done."
