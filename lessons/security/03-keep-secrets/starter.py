import logging
from typing import Any

import beacon
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("uptime")
logger = logging.getLogger("uptime")
KEY = beacon.api_key()


@mcp.tool()
async def site_status(site: str, key: str = KEY) -> dict[str, Any]:
    """Say whether a site is up, and how fast it answers."""
    try:
        record = await beacon.fetch(site, key)
    except beacon.ServiceError as error:
        logger.exception("Beacon failed")
        raise ToolError(f"The uptime service failed: {error}") from error
    return record
