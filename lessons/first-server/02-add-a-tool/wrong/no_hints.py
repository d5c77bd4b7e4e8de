# fails: described
# en: Without hints, the SDK tells the model that both arguments are strings. Write `area: float, coats: int`.
# es: Sin anotaciones, el SDK le dice al modelo que los dos argumentos son cadenas. Escribe `area: float, coats:
#     int`.
import math

from mcp.server import MCPServer

mcp = MCPServer("paint-shop")

COVERAGE = 12  # Square metres that one can covers with one coat.


@mcp.tool()
def wall_area(width: float, height: float) -> float:
    """Give a wall's area in square metres, from its sides in metres."""
    return width * height


@mcp.tool()
def cans_needed(area, coats) -> int:
    """Count the whole cans needed to paint an area, in square metres."""
    return math.ceil(area * coats / COVERAGE)
