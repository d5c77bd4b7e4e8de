# fails: floor-plan
# en: These are bytes now, but bytes of base64, which the SDK encodes again. Return the picture untouched.
# es: Ahora son bytes, pero bytes de base64, que el SDK vuelve a codificar. Devuelve la imagen sin tocarla.
import base64

import museum
from mcp.server import MCPServer

mcp = MCPServer("museum")


@mcp.resource("museum://catalogue", mime_type="application/json")
def catalogue() -> dict:
    """The exhibit of the month."""
    return museum.catalogue()


@mcp.resource("museum://floor-plan", mime_type="image/png")
def floor_plan() -> bytes:
    """A map of the rooms."""
    return base64.b64encode(museum.floor_plan())


@mcp.resource("museum://labels", mime_type="text/csv")
def labels() -> str:
    """Which room each exhibit is in."""
    return museum.labels().decode("latin-1")
