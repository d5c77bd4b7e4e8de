import workshop
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("workshop")


@mcp.tool()
def take_parts(parts: dict[str, int]) -> str:
    """Take parts from the stock, as {part: quantity}. Either all are taken, or none."""
    problems = []
    for part, quantity in parts.items():
        if part not in workshop.stock:
            problems.append(f"There is no part called {part}.")
        elif quantity < 1:
            problems.append(f"The quantity of {part} must be 1 or more.")
        elif quantity > workshop.stock[part]:
            problems.append(f"Only {workshop.stock[part]} of {part} are left.")
    if problems:
        raise ToolError(" ".join([*problems, "Nothing was taken."]))

    for part, quantity in parts.items():
        workshop.stock[part] -= quantity
    return "Taken."
