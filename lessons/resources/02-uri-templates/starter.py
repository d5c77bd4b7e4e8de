import trams
from mcp.server import MCPServer

mcp = MCPServer("trams")


@mcp.resource("trams://departures/Harbour")
def departures() -> str:
    """The next trams from a stop."""
    return "\n".join(trams.departures("Harbour")[:3])
