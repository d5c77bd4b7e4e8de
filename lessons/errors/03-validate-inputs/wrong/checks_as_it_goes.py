# fails: unknown-part
# en: Each line is checked and taken in the same loop, so a bad last line leaves the earlier ones taken. Use two
#     loops: one that only checks, and then one that only takes.
# es: Cada línea se comprueba y se descuenta en el mismo bucle, así que una última línea errónea deja descontadas
#     las anteriores. Usa dos bucles: uno que solo comprueba y otro que solo descuenta.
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
        else:
            workshop.stock[part] -= quantity
    if problems:
        raise ToolError(" ".join([*problems, "Nothing was taken."]))
    return "Taken."
