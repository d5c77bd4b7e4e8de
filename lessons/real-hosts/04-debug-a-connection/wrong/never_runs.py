# fails: runs
# en: Without `mcp.run()`, the program ends at once under a real host. Move that block instead of deleting it.
# es: Sin `mcp.run()`, el programa termina de inmediato con un host real. Mueve ese bloque en vez de borrarlo.
import os

import pantry
from mcp.server import MCPServer

OWNER = os.environ.get("PANTRY_OWNER", "guest")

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
