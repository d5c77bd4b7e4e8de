# fails: many-matches
# en: This counts the items that are shown. The model needs to know how many there are in all, so count before you
#     slice.
# es: Así cuentas los objetos que se muestran. El modelo necesita saber cuántos hay en total: cuenta antes de
#     recortar.
import desk
from mcp.server import MCPServer
from mcp.types import Annotations, TextContent

mcp = MCPServer("lost-property")


@mcp.tool()
def find_items(word: str) -> list:
    """Search the lost property by a word of its description."""
    matches = desk.search(word)
    shown = matches[:3]
    text = f"Matches for {word}: {len(shown)}." if matches else f"Nothing matches {word}."
    if len(shown) < len(matches):
        text += " Only the newest are shown. Try a more exact word."
    summary = TextContent(type="text", text=text, annotations=Annotations(audience=["assistant"]))
    return [summary, *shown]
