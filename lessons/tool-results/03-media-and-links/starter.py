import base64

import guide
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("birds")


@mcp.resource("birds://notes/{name}")
def field_notes(name: str) -> str:
    """Everything that the guide says about a bird."""
    return guide.notes(name)


@mcp.tool()
def describe_bird(name: str) -> str:
    """Show what the bird with this name looks and sounds like."""
    if name not in guide.birds:
        raise ToolError(f"That bird is not in the guide. Choose one of: {', '.join(guide.birds)}.")
    photo = base64.b64encode(guide.photo(name)).decode()
    return f"{name}. Photo: {photo}. Notes: {guide.notes(name)}"
