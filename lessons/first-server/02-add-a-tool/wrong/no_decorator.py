# fails: part-of-a-can
# en: The function is right, but the server does not know about it. Each tool needs its own `@mcp.tool()`.
# es: La función está bien, pero el servidor no la conoce. Cada herramienta necesita su propio `@mcp.tool()`.
import math

from mcp.server import MCPServer

mcp = MCPServer("paint-shop")

COVERAGE = 12  # Square metres that one can covers with one coat.


@mcp.tool()
def wall_area(width: float, height: float) -> float:
    """Give a wall's area in square metres, from its sides in metres."""
    return width * height


def cans_needed(area: float, coats: int) -> int:
    """Count the whole cans needed to paint an area, in square metres."""
    return math.ceil(area * coats / COVERAGE)
