# fails: start
# en: Until the `MCPServer` is created, logging shows only warnings and errors. Move this message below that line.
# es: Hasta que se crea el `MCPServer`, el registro solo muestra avisos y errores. Pon este mensaje después de esa
#     línea.
import logging

import pantry
from mcp.server import MCPServer

logger = logging.getLogger(__name__)

logger.info("The pantry has %s kinds of food", len(pantry.shelf))

mcp = MCPServer("pantry")


@mcp.tool()
def add_item(item: str, amount: int) -> int:
    """Add food that the user bought to the pantry, such as 6 eggs. Returns the item's new total."""
    name = item.lower()
    logger.info("Adding %s", name)
    pantry.shelf[name] = pantry.shelf.get(name, 0) + amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
