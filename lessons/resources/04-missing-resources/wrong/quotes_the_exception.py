# fails: offline
# en: A `ResourceError`'s message goes out as it is, and this one holds the archive's password. Write your own
#     sentence.
# es: El mensaje de un `ResourceError` sale tal cual, y este contiene la contraseña del archivo. Escribe tu propia
#     frase.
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
    except archive.OfflineError as error:
        raise ResourceError(f"The archive is offline: {error}") from None
    if text is None:
        raise ResourceNotFoundError(f"There is no entry {number}.")
    return text
