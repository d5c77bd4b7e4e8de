# fails: writers
# en: A tool is assumed to be destructive unless it says otherwise. Give `add_note` `destructive_hint=False`.
# es: Se supone que una herramienta es destructiva si no dice lo contrario. Dale a `add_note`
#     `destructive_hint=False`.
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


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def get_order(order_id: str) -> dict[str, Any]:
    """Get the details and notes of one order, such as A-1001."""
    return find(order_id)


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
def track_parcel(order_id: str) -> str:
    """Find out from the couriers' websites where an order's parcel is."""
    find(order_id)
    return shop.ask_couriers(order_id)


@mcp.tool(annotations=ToolAnnotations(idempotent_hint=False, open_world_hint=False))
def add_note(order_id: str, note: str) -> str:
    """Add a note for the packers to an order."""
    find(order_id)["notes"].append(note)
    return f"Added the note to {order_id}."


@mcp.tool(annotations=ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False))
def set_address(order_id: str, address: str) -> str:
    """Replace the delivery address of an order."""
    find(order_id)["address"] = address
    return f"{order_id} will go to {address}."
