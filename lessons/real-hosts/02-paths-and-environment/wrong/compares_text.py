# fails: setting
# en: The default is a number, but a variable that is set arrives as text. Put `int(...)` around the whole expression.
# es: El valor predeterminado es un número, pero una variable definida llega como texto. Rodea toda la expresión con
#     `int(...)`.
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
    minimum = os.environ.get("PANTRY_MINIMUM", 1)
    path = Path(__file__).resolve().parent / "staples.txt"
    staples = path.read_text(encoding="utf-8").splitlines()
    return [item for item in staples if pantry.shelf.get(item, 0) < minimum]


if __name__ == "__main__":
    mcp.run()
