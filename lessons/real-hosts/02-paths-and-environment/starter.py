import os
from pathlib import Path

import pantry
from mcp.server import MCPServer

mcp = MCPServer("pantry")


@mcp.tool()
def list_items() -> dict[str, int]:
    """List the food in the user's pantry, with the amount of each."""
    return pantry.shelf


@mcp.tool()
def shopping_list() -> list[str]:
    """List the everyday foods that are running low."""
    minimum = os.environ["PANTRY_MINIMUM"]
    path = Path("staples.txt")
    staples = path.read_text(encoding="utf-8").splitlines()
    return [item for item in staples if pantry.shelf.get(item, 0) < minimum]


if __name__ == "__main__":
    mcp.run()
