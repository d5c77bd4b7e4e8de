import guide
from mcp.server import MCPServer
from mcp.server.mcpserver import Audio, Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ResourceLink

mcp = MCPServer("birds")


@mcp.resource("birds://notes/{name}")
def field_notes(name: str) -> str:
    """Everything that the guide says about a bird."""
    return guide.notes(name)


@mcp.tool()
def describe_bird(name: str) -> list:
    """Show what the bird with this name looks and sounds like."""
    if name not in guide.birds:
        raise ToolError(f"That bird is not in the guide. Choose one of: {', '.join(guide.birds)}.")
    blocks = [
        f"A photo of the {name}, with a link to its field notes.",
        Image(data=guide.photo(name), format="jpeg"),
        ResourceLink(type="resource_link", uri=f"birds://notes/{name}", name=f"Notes on the {name}"),
    ]
    if (song := guide.song(name)) is not None:
        blocks.append(Audio(data=song, format="mp3"))
    return blocks
