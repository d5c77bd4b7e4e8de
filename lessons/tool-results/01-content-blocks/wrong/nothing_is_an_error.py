# fails: no-matches
# en: The search worked, and its answer is that there is nothing. A tool error would invite the model to repeat it.
# es: La búsqueda funcionó, y su respuesta es que no hay nada. Un error de herramienta invitaría al modelo a
#     repetirla.
import desk
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Annotations, TextContent

mcp = MCPServer("lost-property")


@mcp.tool()
def find_items(word: str) -> list:
    """Search the lost property by a word of its description."""
    matches = desk.search(word)
    if not matches:
        raise ToolError(f"Nothing matches {word}.")
    shown = matches[:3]
    text = f"Matches for {word}: {len(matches)}." if matches else f"Nothing matches {word}."
    if len(shown) < len(matches):
        text += " Only the newest are shown. Try a more exact word."
    summary = TextContent(type="text", text=text, annotations=Annotations(audience=["assistant"]))
    return [summary, *shown]
