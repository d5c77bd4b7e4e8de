# fails: carrier-down
# en: The call that raises leaves no line. Log before every `raise`, or in a `finally` block.
# es: La llamada que lanza una excepción no deja ninguna línea. Registra antes de cada `raise`, o en un bloque `finally`.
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


def log_call(level: int, parcel: str, outcome: str, started: float) -> None:
    ms = round((time.perf_counter() - started) * 1000)
    logger.log(level, "track", extra={"fields": {"parcel": parcel, "outcome": outcome, "ms": ms}})


@mcp.tool()
async def track(parcel: str) -> str:
    """Say where a parcel is, given its number, such as P-100."""
    started = time.perf_counter()
    try:
        place = await carrier.locate(parcel)
    except httpx2.HTTPError:
        raise ToolError("The carrier is not answering. Try again later.") from None
    if place is None:
        log_call(logging.INFO, parcel, "not_found", started)
        raise ToolError("No parcel has that number.")
    log_call(logging.INFO, parcel, "found", started)
    return place
