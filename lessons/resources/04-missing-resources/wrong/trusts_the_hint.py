# fails: not-a-number
# en: With `number: int`, the conversion fails before your code runs, and the SDK reports a crash. Take a `str` and
#     check it.
# es: Con `number: int`, la conversión falla antes de llegar a tu código y el SDK informa de un fallo interno.
#     Recibe un `str` y compruébalo.
import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError

mcp = MCPServer("logbook")


@mcp.resource("logbook://entries/{number}")
def entry(number: int) -> str:
    """One entry of the club's logbook."""
    try:
        text = archive.fetch(number)
    except archive.OfflineError:
        raise ResourceError("The archive is offline. Try again later.") from None
    if text is None:
        raise ResourceNotFoundError(f"There is no entry {number}.")
    return text
