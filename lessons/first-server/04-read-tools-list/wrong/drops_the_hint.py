# fails: same-behaviour
# en: The hint was lost with the old name, so the SDK no longer checks this argument. Write `item: str`.
# es: La anotación se perdió con el nombre anterior, así que el SDK ya no revisa este argumento. Escribe `item: str`.
import office
from mcp.server import MCPServer

mcp = MCPServer("lost-property")


@mcp.tool(title="Find lost items")
def find_items(word: str) -> str:
    """Search the lost items for a word, such as umbrella."""
    found = [item for item in office.items if word.lower() in item.lower()]
    return ", ".join(found) or "Nothing found."


@mcp.tool(title="Report a found item")
def report_item(item) -> str:
    """Record an item that was handed in, such as green hat."""
    office.items.append(item)
    return f"Recorded: {item}"


def clear_all() -> str:
    """Staff only. Forget every item."""
    office.items.clear()
    return "Cleared."
