# fails: start
# en: This logging is set up to write to stdout, so it does the same harm as `print`. Leave it on stderr.
# es: Este registro está configurado para escribir en stdout, así que hace el mismo daño que `print`. Déjalo en
#     stderr.
import logging
import sys

import pantry
from mcp.server import MCPServer

logging.basicConfig(stream=sys.stdout, level=logging.INFO)
mcp = MCPServer("pantry")
logger = logging.getLogger(__name__)

logger.info("The pantry has %s kinds of food", len(pantry.shelf))


@mcp.tool()
def add_item(item: str, amount: int) -> int:
    """Add food that the user bought to the pantry, such as 6 eggs. Returns the item's new total."""
    name = item.lower()
    logger.info("Adding %s", name)
    pantry.shelf[name] = pantry.shelf.get(name, 0) + amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
