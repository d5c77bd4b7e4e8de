from typing import Any

import shop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

mcp = MCPServer("bookshop")


def find(order_id: str) -> dict[str, Any]:
    if order_id not in shop.orders:
        raise ToolError(f"There is no order {order_id}.")
    return shop.orders[order_id]


@mcp.tool()
def get_order(order_id: str) -> dict[str, Any]:
    """Get the details and notes of one order, such as A-1001."""
    order = find(order_id)
    details = dict(order)
    order["notes"] = []
    return details


@mcp.tool()
def track_parcel(order_id: str) -> str:
    """Find out from the couriers' websites where an order's parcel is."""
    find(order_id)
    return shop.ask_couriers(order_id)


@mcp.tool()
def add_note(order_id: str, note: str) -> str:
    """Add a note for the packers to an order."""
    find(order_id)["notes"].append(note)
    return f"Added the note to {order_id}."


@mcp.tool()
def set_address(order_id: str, address: str) -> str:
    """Replace the delivery address of an order."""
    find(order_id)["address"] = address
    return f"{order_id} will go to {address}."
