# fails: labels
# en: The file is not UTF-8, and `errors="ignore"` throws away the letters that prove it. Decode it as Latin-1.
# es: El archivo no está en UTF-8, y `errors="ignore"` descarta justo las letras que lo demuestran. Decodifícalo
#     como Latin-1.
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
    return museum.floor_plan()


@mcp.resource("museum://labels", mime_type="text/csv")
def labels() -> str:
    """Which room each exhibit is in."""
    return museum.labels().decode(errors="ignore")
