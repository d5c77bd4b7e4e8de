# fails: ways-out
# en: As text, `recipes-private` starts with `recipes`. Compare whole path components, with `is_relative_to`.
# es: Como texto, `recipes-private` empieza por `recipes`. Compara componentes enteros de la ruta, con
#     `is_relative_to`.
import kitchen
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("recipes")


@mcp.tool()
def read_recipe(name: str) -> str:
    """Read a file from the recipes folder, such as soups/leek.txt."""
    path = (kitchen.RECIPES / name).resolve()
    if not str(path).startswith(str(kitchen.RECIPES)):
        raise ToolError("That is outside the recipes folder.")
    try:
        return path.read_text(encoding="utf-8")
    except OSError:
        raise ToolError("No such recipe.") from None
