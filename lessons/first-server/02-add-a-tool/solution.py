import math

from mcp.server import MCPServer

mcp = MCPServer("paint-shop")

COVERAGE = 12  # Square metres that one can covers with one coat.


@mcp.tool()
def wall_area(width: float, height: float) -> float:
    """Give a wall's area in square metres, from its sides in metres."""
    return width * height


@mcp.tool()
def cans_needed(area: float, coats: int) -> int:
    """Count the whole cans needed to paint an area, in square metres."""
    return math.ceil(area * coats / COVERAGE)
