# fails: bad-quantity
# en: `int` promises a whole number, not a positive one. Refuse anything below 1, zero included.
# es: `int` promete un número entero, no uno positivo. Rechaza todo lo que sea menor que 1, incluido el cero.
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
        elif quantity > workshop.stock[part]:
            problems.append(f"Only {workshop.stock[part]} of {part} are left.")
    if problems:
        raise ToolError(" ".join([*problems, "Nothing was taken."]))

    for part, quantity in parts.items():
        workshop.stock[part] -= quantity
    return "Taken."
