# fails: listed
# en: `name` and `title` are different fields. The label for people goes in `title=`.
# es: `name` y `title` son campos distintos. La etiqueta para las personas va en `title=`.
import dome
from mcp.server import MCPServer

mcp = MCPServer("observatory")


@mcp.resource("dome://rules", name="House rules")
def rules() -> str:
    """What visitors may and may not do in the dome."""
    return dome.rules()


@mcp.resource("dome://roof", name="Roof")
def roof() -> str:
    """Whether the roof is open right now."""
    return dome.roof()


@mcp.resource("dome://notices", name="Notice board")
def notices() -> str:
    """Tonight's notices for observers, one on each line."""
    return "\n".join(dome.notices())
