import kitchen
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("recipes")


@mcp.tool()
def read_recipe(name: str) -> str:
    """Read a file from the recipes folder, such as soups/leek.txt."""
    try:
        return (kitchen.RECIPES / name).read_text(encoding="utf-8")
    except OSError as error:
        raise ToolError(f"Cannot read the recipe: {error}") from error
