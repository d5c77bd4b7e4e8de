from typing import Any

import anyio
import gauges
from mcp.server import MCPServer

mcp = MCPServer("river")


@mcp.tool()
async def read_levels(stations: list[str]) -> dict[str, Any]:
    """Read river levels in metres. Stations with no reading are listed as missing."""
    levels: dict[str, float] = {}
    missing: list[str] = []
    for station in stations:
        try:
            levels[station] = await gauges.read(station)
        except gauges.OfflineError:
            missing.append(station)
    return {"levels": levels, "missing": missing}
