# fails: chosen-fields
# en: Removing the secrets that you know of lets through the next field that the service adds. Copy the three that
#     you need.
# es: Quitar los secretos que conoces deja pasar el próximo campo que añada el servicio. Copia los tres que
#     necesitas.
import logging
from typing import Any

import beacon
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("uptime")
logger = logging.getLogger("uptime")


@mcp.tool()
async def site_status(site: str) -> dict[str, Any]:
    """Say whether a site is up, and how fast it answers."""
    try:
        record = await beacon.fetch(site, beacon.api_key())
    except beacon.ServiceError as error:
        logger.warning("Beacon answered %s for %r", error.status, site)
        raise ToolError("The uptime service is unavailable. Try later.") from None
    return {field: value for field, value in record.items() if field not in ("self", "webhook_secret")}
