import desk
from mcp.server import MCPServer

mcp = MCPServer("lost-property")


@mcp.tool()
def find_items(word: str) -> list:
    """Search the lost property by a word of its description."""
    return desk.search(word)
