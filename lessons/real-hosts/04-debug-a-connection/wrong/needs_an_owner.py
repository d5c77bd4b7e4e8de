# fails: starts
# en: Without `PANTRY_OWNER`, this raises `KeyError` before the server starts. Use `.get` with a default.
# es: Sin `PANTRY_OWNER`, esto lanza `KeyError` antes de que el servidor se inicie. Usa `.get` con un valor
#     predeterminado.
import os

import pantry
from mcp.server import MCPServer

OWNER = os.environ["PANTRY_OWNER"]

mcp = MCPServer("pantry")


@mcp.tool()
def pantry_owner() -> str:
    """Say whose pantry this is."""
    return OWNER


@mcp.tool()
def list_items() -> dict[str, int]:
    """List the food in the user's pantry, with the amount of each."""
    return pantry.shelf


@mcp.tool()
def add_item(item: str, amount: int) -> int:
    """Add food that the user bought to the pantry, such as 6 eggs. Returns the item's new total."""
    name = item.lower()
    pantry.shelf[name] = pantry.shelf.get(name, 0) + amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
