# fails: three-tools
# en: While `set_status` is listed, a model can still cancel without a refund. Remove it.
# es: Mientras `set_status` siga en la lista, un modelo podrá cancelar sin reembolso. Quítala.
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
    """Set the status of an order. Do not use this to cancel."""
    shop.orders[order_id]["status"] = status
    return "Done."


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
