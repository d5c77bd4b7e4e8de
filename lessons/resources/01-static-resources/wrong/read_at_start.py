# fails: roof-moves
# en: The top of the file runs once, when the server starts. Ask for the roof's state inside the function.
# es: El principio del archivo se ejecuta una vez, al arrancar el servidor. Consulta el estado del techo dentro de
#     la función.
import dome
from mcp.server import MCPServer

mcp = MCPServer("observatory")
ROOF = dome.roof()


@mcp.resource("dome://rules", title="House rules")
def rules() -> str:
    """What visitors may and may not do in the dome."""
    return dome.rules()


@mcp.resource("dome://roof", title="Roof")
def roof() -> str:
    """Whether the roof is open right now."""
    return ROOF


@mcp.resource("dome://notices", title="Notice board")
def notices() -> str:
    """Tonight's notices for observers, one on each line."""
    return "\n".join(dome.notices())
