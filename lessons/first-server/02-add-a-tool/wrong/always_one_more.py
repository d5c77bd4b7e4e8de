# fails: exact-fit
# en: Adding one can is right only when some wall is left over. `math.ceil` rounds up and leaves whole numbers
#     alone.
# es: Sumar una lata solo es correcto si queda pared por pintar. `math.ceil` redondea hacia arriba y no toca los
#     enteros.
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
    return int(area * coats // COVERAGE) + 1
