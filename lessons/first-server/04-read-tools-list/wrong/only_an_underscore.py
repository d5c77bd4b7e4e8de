# fails: listed
# en: A leading underscore hides nothing from a client. A function is a tool for as long as it has the decorator.
# es: Un guion bajo inicial no le oculta nada a un cliente. Una función es una herramienta mientras lleve el
#     decorador.
import office
from mcp.server import MCPServer

mcp = MCPServer("lost-property")


@mcp.tool(title="Find lost items")
def find_items(word: str) -> str:
    """Search the lost items for a word, such as umbrella."""
    found = [item for item in office.items if word.lower() in item.lower()]
    return ", ".join(found) or "Nothing found."


@mcp.tool(title="Report a found item")
def report_item(item: str) -> str:
    """Record an item that was handed in, such as green hat."""
    office.items.append(item)
    return f"Recorded: {item}"


@mcp.tool()
def _clear_all() -> str:
    """Staff only. Forget every item."""
    office.items.clear()
    return "Cleared."
