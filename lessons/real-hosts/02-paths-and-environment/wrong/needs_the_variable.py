# fails: no-setting
# en: Square brackets raise `KeyError` when the variable is not set. Use `os.environ.get` with a default.
# es: Los corchetes lanzan `KeyError` cuando la variable no está definida. Usa `os.environ.get` con un valor
#     predeterminado.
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
    minimum = int(os.environ["PANTRY_MINIMUM"])
    path = Path(__file__).resolve().parent / "staples.txt"
    staples = path.read_text(encoding="utf-8").splitlines()
    return [item for item in staples if pantry.shelf.get(item, 0) < minimum]


if __name__ == "__main__":
    mcp.run()
