from typing import Annotated, Any, Literal

import shop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

mcp = MCPServer("bookshop")


@mcp.tool()
def get(x: str) -> dict[str, Any]:
    """Gets order data."""
    if x not in shop.orders:
        raise ToolError(f"There is no order {x}.")
    return shop.orders[x]


@mcp.tool()
def get2(x: str, s: str = "any") -> list[str]:
    """Gets orders from the database."""
    return [key for key, order in shop.orders.items() if order["customer"] == x and s in ("any", order["status"])]
