import base64

import guide
from mcp.server import MCPServer

mcp = MCPServer("birds")


@mcp.resource("birds://notes/{name}")
def field_notes(name: str) -> str:
    """Everything that the guide says about a bird."""
    return guide.notes(name)


@mcp.tool()
def describe_bird(name: str) -> str:
    """Show what a bird looks and sounds like."""
    photo = base64.b64encode(guide.photo(name)).decode()
    return f"{name}. Photo: {photo}. Notes: {guide.notes(name)}"
