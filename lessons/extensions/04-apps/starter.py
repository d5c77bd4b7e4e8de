import poster
from mcp.server import MCPServer
from mcp.server.apps import Apps, ResourceCsp, client_supports_apps
from mcp.server.mcpserver import Context

mcp = MCPServer("print-shop")


@mcp.tool()
def preview() -> dict[str, str]:
    """Show how the customer's poster will look."""
    return {"title": poster.title, "colour": poster.colour}


@mcp.tool()
def set_colour(colour: str) -> str:
    """Change the poster's colour."""
    poster.colour = colour
    return f"The poster is now {colour}."
