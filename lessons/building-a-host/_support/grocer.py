"""A shop's server, on a bad day."""

import anyio
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

mcp = MCPServer("grocer", log_level="CRITICAL")
orders: list[str] = []
# For some foods, the seconds that an order takes, or the code and message of its protocol error.
delays = {"saffron": 60}
errors = {"milk": [-32602, "Milk is sold as whole_milk or oat_milk."], "rice": [-32603, "db-7.internal is down"]}


@mcp.tool(annotations=ToolAnnotations(read_only_hint=False))
async def order(food: str) -> str:
    """Order a food from the shop."""
    orders.append(food)
    await anyio.sleep(delays.get(food, 0))
    if food in errors:
        raise MCPError(*errors[food])
    return f"Ordered {food}."
