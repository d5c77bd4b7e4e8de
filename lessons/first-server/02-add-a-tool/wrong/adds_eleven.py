# fails: decimals
# en: Adding 11 before dividing rounds up only whole numbers, so 12.5 square metres get 1 can. Use `math.ceil`.
# es: Sumar 11 antes de dividir solo sirve con números enteros: 12.5 metros cuadrados dan 1 lata. Usa `math.ceil`.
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
    return int((area * coats + 11) // COVERAGE)
