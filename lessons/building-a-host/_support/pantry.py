"""A server for the food that is in the kitchen."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

mcp = MCPServer("kitchen", log_level="CRITICAL")
stock = {"eggs": 6, "lemons": 2}


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def search(food: str) -> str:
    """Say how much of a food is in the pantry."""
    if food not in stock:
        raise ToolError(f"There is no {food}. The pantry has: {', '.join(stock)}.")
    return f"{stock[food]} {food}"


@mcp.tool(annotations=ToolAnnotations(read_only_hint=False))
def take(food: str, amount: int) -> str:
    """Take some food out of the pantry."""
    if not 0 < amount <= stock.get(food, 0):
        raise ToolError(f"You cannot take {amount} {food}.")
    stock[food] -= amount
    return f"{stock[food]} {food} left"
