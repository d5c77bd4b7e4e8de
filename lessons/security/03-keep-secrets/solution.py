import logging
from typing import Any

import beacon
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(beacon.api_key(), "[key]")


handler = logging.StreamHandler()
handler.setFormatter(Redacting())
logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)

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
    return {field: record[field] for field in ("site", "up", "latency_ms")}
