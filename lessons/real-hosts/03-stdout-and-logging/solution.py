import logging

import pantry
from mcp.server import MCPServer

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
