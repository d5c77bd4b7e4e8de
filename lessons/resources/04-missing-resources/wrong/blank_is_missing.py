# fails: blank
# en: `not text` is true for an empty entry too. Test `text is None`.
# es: `not text` también es verdadero para una entrada vacía. Comprueba `text is None`.
import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError

mcp = MCPServer("logbook")


@mcp.resource("logbook://entries/{number}")
def entry(number: str) -> str:
    """One entry of the club's logbook."""
    if not number.isdecimal():
        raise ResourceNotFoundError("Entries are numbered, as in logbook://entries/12.")
    try:
        text = archive.fetch(int(number))
    except archive.OfflineError:
        raise ResourceError("The archive is offline. Try again later.") from None
    if not text:
        raise ResourceNotFoundError(f"There is no entry {number}.")
    return text
