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
    return museum.labels().decode("latin-1")
