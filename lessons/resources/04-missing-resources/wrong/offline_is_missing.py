# fails: offline
# en: You could not look, so you do not know that the entry is missing. An outage is a `ResourceError`.
# es: No pudiste mirar, así que no sabes si la entrada falta. Una caída es un `ResourceError`.
import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError

mcp = MCPServer("logbook")


@mcp.resource("logbook://entries/{number}")
def entry(number: str) -> str:
    """One entry of the club's logbook."""
    if not number.isdecimal():
        raise ResourceNotFoundError("Entries are numbered, as in logbook://entries/12.")
    try:
        text = archive.fetch(int(number))
    except archive.OfflineError:
        raise ResourceNotFoundError("The archive is offline. Try again later.") from None
    if text is None:
        raise ResourceNotFoundError(f"There is no entry {number}.")
    return text
