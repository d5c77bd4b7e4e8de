# fails: read-twice
# en: `take_notices` clears the board, so the first read, perhaps only a preview, is the last to see them.
# es: `take_notices` vacía el tablón, así que la primera lectura, quizá una simple vista previa, es la última que
#     los ve.
import dome
from mcp.server import MCPServer

mcp = MCPServer("observatory")


@mcp.resource("dome://rules", title="House rules")
def rules() -> str:
    """What visitors may and may not do in the dome."""
    return dome.rules()


@mcp.resource("dome://roof", title="Roof")
def roof() -> str:
    """Whether the roof is open right now."""
    return dome.roof()


@mcp.resource("dome://notices", title="Notice board")
def notices() -> str:
    """Tonight's notices for observers, one on each line."""
    return "\n".join(dome.take_notices())
