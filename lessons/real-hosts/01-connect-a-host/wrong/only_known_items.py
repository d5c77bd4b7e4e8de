# fails: new
# en: `+=` raises `KeyError` for an item that is not on the shelf yet. Start from `pantry.shelf.get(name, 0)`.
# es: `+=` lanza `KeyError` con un producto que aún no está en el estante. Parte de `pantry.shelf.get(name, 0)`.
import pantry
from mcp.server import MCPServer

mcp = MCPServer("pantry")


@mcp.tool()
def list_items() -> dict[str, int]:
    """List the food in the user's pantry, with the amount of each."""
    return pantry.shelf


@mcp.tool()
def add_item(item: str, amount: int) -> int:
    """Add food that the user bought to the pantry, such as 6 eggs. Returns the item's new total."""
    name = item.lower()
    pantry.shelf[name] += amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
