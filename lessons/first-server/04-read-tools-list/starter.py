import office
from mcp.server import MCPServer

mcp = MCPServer("lost-property")


@mcp.tool()
def do(x: str) -> str:
    # Search the lost items for a word, such as umbrella.
    found = [item for item in office.items if x.lower() in item.lower()]
    return ", ".join(found) or "Nothing found."


@mcp.tool()
def do(x: str) -> str:
    # Record an item that was handed in, such as green hat.
    office.items.append(x)
    return f"Recorded: {x}"


@mcp.tool()
def clear_all() -> str:
    """Staff only. Forget every item."""
    office.items.clear()
    return "Cleared."
