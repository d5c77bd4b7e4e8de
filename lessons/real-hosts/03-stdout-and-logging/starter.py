import logging

import pantry
from mcp.server import MCPServer

print(f"The pantry has {len(pantry.shelf)} kinds of food")

mcp = MCPServer("pantry")


@mcp.tool()
def add_item(item: str, amount: int) -> int:
    """Add food that the user bought to the pantry, such as 6 eggs. Returns the item's new total."""
    name = item.lower()
    print(f"Adding {name}")
    pantry.shelf[name] = pantry.shelf.get(name, 0) + amount
    return pantry.shelf[name]


if __name__ == "__main__":
    mcp.run()
