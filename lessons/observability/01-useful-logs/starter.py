import json
import logging
import time

import carrier
import httpx2
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError


class JsonLines(logging.Formatter):
    def format(self, record):
        line = {"level": record.levelname, "event": record.getMessage()}
        line |= getattr(record, "fields", {})
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


handler = logging.StreamHandler()
handler.setFormatter(JsonLines())
logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
logger = logging.getLogger("parcels")

mcp = MCPServer("parcels")


@mcp.tool()
async def track(parcel: str) -> str:
    """Say where a parcel is, given its number, such as P-100."""
    print("tracking...")
    try:
        place = await carrier.locate(parcel)
    except httpx2.HTTPError:
        raise ToolError("The carrier is not answering. Try again later.") from None
    if place is None:
        raise ToolError("No parcel has that number.")
    logger.info("done")
    return place
