# fails: service-fails
# en: Nothing leaks, but an operator cannot tell a revoked key from an outage. Log the status.
# es: No se filtra nada, pero quien administra el servidor no puede distinguir una clave revocada de una caída.
#     Registra el estado.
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
    except beacon.ServiceError:
        raise ToolError("The uptime service is unavailable. Try later.") from None
    return {field: record[field] for field in ("site", "up", "latency_ms")}
