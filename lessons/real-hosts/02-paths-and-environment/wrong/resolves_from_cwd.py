# fails: elsewhere
# en: `Path("staples.txt").resolve()` is absolute, but it is still built from the working directory. Start from
#     `Path(__file__)`.
# es: `Path("staples.txt").resolve()` es absoluta, pero se sigue construyendo desde el directorio de trabajo. Parte de
#     `Path(__file__)`.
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
    minimum = int(os.environ.get("PANTRY_MINIMUM", "1"))
    path = Path("staples.txt").resolve()
    staples = path.read_text(encoding="utf-8").splitlines()
    return [item for item in staples if pantry.shelf.get(item, 0) < minimum]


if __name__ == "__main__":
    mcp.run()
