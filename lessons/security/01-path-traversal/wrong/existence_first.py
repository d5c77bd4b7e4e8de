# fails: reveals-nothing
# en: Checking that the file exists comes first, so the two messages tell a caller which outside files are there.
#     Check the location first.
# es: Primero se comprueba si el archivo existe, así que los dos mensajes revelan qué archivos hay fuera. Comprueba
#     antes la ubicación.
import kitchen
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("recipes")


@mcp.tool()
def read_recipe(name: str) -> str:
    """Read a file from the recipes folder, such as soups/leek.txt."""
    path = (kitchen.RECIPES / name).resolve()
    if not path.exists():
        raise ToolError("No such recipe.")
    if not path.is_relative_to(kitchen.RECIPES):
        raise ToolError("That is outside the recipes folder.")
    try:
        return path.read_text(encoding="utf-8")
    except OSError:
        raise ToolError("No such recipe.") from None
