# fails: honest-names
# en: A recipe can have any extension, or none. Check where the name leads, and not how it ends.
# es: Una receta puede tener cualquier extensión, o ninguna. Comprueba adónde lleva el nombre, no cómo termina.
import kitchen
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.shared.path_security import PathEscapeError, safe_join

mcp = MCPServer("recipes")


@mcp.tool()
def read_recipe(name: str) -> str:
    """Read a file from the recipes folder, such as soups/leek.txt."""
    if not name.endswith(".txt"):
        raise ToolError("No such recipe.")
    try:
        return safe_join(kitchen.RECIPES, name).read_text(encoding="utf-8")
    except (PathEscapeError, OSError):
        raise ToolError("No such recipe. Give a file's name, relative to the recipes folder.") from None
