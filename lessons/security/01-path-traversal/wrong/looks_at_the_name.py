# fails: links
# en: The name looks harmless, but a link leads elsewhere. Resolve the path, and judge where it ends up.
# es: El nombre parece inofensivo, pero un enlace lleva a otra parte. Resuelve la ruta y juzga dónde termina.
import kitchen
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("recipes")


@mcp.tool()
def read_recipe(name: str) -> str:
    """Read a file from the recipes folder, such as soups/leek.txt."""
    path = kitchen.RECIPES / name
    if name.startswith("/") or ".." in name.split("/"):
        raise ToolError("That is outside the recipes folder.")
    try:
        return path.read_text(encoding="utf-8")
    except OSError:
        raise ToolError("No such recipe.") from None
