# fails: service-fails
# en: The reply is clean, but `logger.exception` writes the exception's text, with the key in its URL. Log
#     `error.status`.
# es: La respuesta está limpia, pero `logger.exception` escribe el texto de la excepción, con la clave en su URL.
#     Registra `error.status`.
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
        logger.exception("Beacon answered %s for %r", error.status, site)
        raise ToolError("The uptime service is unavailable. Try later.") from None
    return {field: record[field] for field in ("site", "up", "latency_ms")}
