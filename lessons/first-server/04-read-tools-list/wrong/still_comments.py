# fails: described
# en: Comments stay in your file. Put those words in triple quotes, as the function's first line.
# es: Los comentarios se quedan en tu archivo. Pon esas palabras entre comillas triples, como primera línea de la
#     función.
import office
from mcp.server import MCPServer

mcp = MCPServer("lost-property")


@mcp.tool(title="Find lost items")
def find_items(word: str) -> str:
    # Search the lost items for a word, such as umbrella.
    found = [item for item in office.items if word.lower() in item.lower()]
    return ", ".join(found) or "Nothing found."


@mcp.tool(title="Report a found item")
def report_item(item: str) -> str:
    # Record an item that was handed in, such as green hat.
    office.items.append(item)
    return f"Recorded: {item}"


def clear_all() -> str:
    """Staff only. Forget every item."""
    office.items.clear()
    return "Cleared."
