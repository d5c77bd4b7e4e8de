import archive
from mcp.server import MCPServer

mcp = MCPServer("logbook")


@mcp.resource("logbook://entries/{number}")
def entry(number: int) -> str:
    """One entry of the club's logbook."""
    try:
        return archive.fetch(number) or "Not found"
    except archive.OfflineError as error:
        return f"Error: {error}"
