import base64

import museum
from mcp.server import MCPServer

mcp = MCPServer("museum")


@mcp.resource("museum://catalogue")
def catalogue() -> str:
    """The exhibit of the month."""
    return str(museum.catalogue())


@mcp.resource("museum://floor-plan")
def floor_plan() -> str:
    """A map of the rooms."""
    return base64.b64encode(museum.floor_plan()).decode()


@mcp.resource("museum://labels")
def labels() -> bytes:
    """Which room each exhibit is in."""
    return museum.labels()
