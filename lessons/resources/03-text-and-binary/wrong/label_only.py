# fails: catalogue
# en: The label converts nothing: `str()` still writes single quotes and `True`. Return the dict itself.
# es: La etiqueta no convierte nada: `str()` sigue escribiendo comillas simples y `True`. Devuelve el propio
#     diccionario.
import museum
from mcp.server import MCPServer

mcp = MCPServer("museum")


@mcp.resource("museum://catalogue", mime_type="application/json")
def catalogue() -> str:
    """The exhibit of the month."""
    return str(museum.catalogue())


@mcp.resource("museum://floor-plan", mime_type="image/png")
def floor_plan() -> bytes:
    """A map of the rooms."""
    return museum.floor_plan()


@mcp.resource("museum://labels", mime_type="text/csv")
def labels() -> str:
    """Which room each exhibit is in."""
    return museum.labels().decode("latin-1")
