# fails: more
# en: `Eggs` and `eggs` are different keys, so the pantry now lists eggs twice. Use `item.lower()`.
# es: `Eggs` y `eggs` son claves distintas, así que la despensa tiene ahora dos entradas. Usa `item.lower()`.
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
    name = item
    pantry.shelf[name] = pantry.shelf.get(name, 0) + amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
