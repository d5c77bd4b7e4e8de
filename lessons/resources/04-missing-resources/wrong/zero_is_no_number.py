# fails: exists
# en: The number 0 is false in Python, but entry 0 can exist. Let `archive.fetch` decide what is missing.
# es: En Python el número 0 es falso, pero la entrada 0 puede existir. Deja que `archive.fetch` decida qué falta.
import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError

mcp = MCPServer("logbook")


@mcp.resource("logbook://entries/{number}")
def entry(number: str) -> str:
    """One entry of the club's logbook."""
    if not number.isdecimal() or not int(number):
        raise ResourceNotFoundError("Entries are numbered, as in logbook://entries/12.")
    try:
        text = archive.fetch(int(number))
    except archive.OfflineError:
        raise ResourceError("The archive is offline. Try again later.") from None
    if text is None:
        raise ResourceNotFoundError(f"There is no entry {number}.")
    return text
