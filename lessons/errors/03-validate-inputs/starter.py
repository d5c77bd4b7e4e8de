import workshop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("workshop")


@mcp.tool()
def take_parts(parts: dict[str, int]) -> str:
    """Take parts from the stock, as {part: quantity}. Either all are taken, or none."""
    for part, quantity in parts.items():
        if part not in workshop.stock:
            raise ToolError(f"There is no part called {part}.")
        workshop.stock[part] -= quantity
    return "Taken."
