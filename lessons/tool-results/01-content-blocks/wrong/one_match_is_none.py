# fails: few-matches
# en: A single match is still a match. Only an empty list means that nothing was found.
# es: Una sola coincidencia también cuenta. Solo una lista vacía significa que no se encontró nada.
import desk
from mcp.server import MCPServer
from mcp.types import Annotations, TextContent

mcp = MCPServer("lost-property")


@mcp.tool()
def find_items(word: str) -> list:
    """Search the lost property by a word of its description."""
    matches = desk.search(word)
    shown = matches[:3] if len(matches) > 1 else []
    text = f"Matches for {word}: {len(matches)}." if matches else f"Nothing matches {word}."
    if len(shown) < len(matches):
        text += " Only the newest are shown. Try a more exact word."
    summary = TextContent(type="text", text=text, annotations=Annotations(audience=["assistant"]))
    return [summary, *shown]
