# fails: one-offline
# en: Read each station once. One that is offline goes in `missing`, with no second try.
# es: Lee cada estación una sola vez. La que esté desconectada va en `missing`, sin un segundo intento.
from contextlib import suppress
from typing import Any

import anyio
import gauges
from mcp.server import MCPServer

mcp = MCPServer("river")
places = anyio.Semaphore(3)


@mcp.tool()
async def read_levels(stations: list[str]) -> dict[str, Any]:
    """Read river levels in metres. Stations with no reading are listed as missing."""
    levels: dict[str, float] = {}

    async def read(station: str) -> None:
        async with places:
            try:
                levels[station] = await gauges.read(station)
            except gauges.OfflineError:
                with suppress(gauges.OfflineError):
                    levels[station] = await gauges.read(station)

    with anyio.move_on_after(5):
        async with anyio.create_task_group() as group:
            for station in stations:
                group.start_soon(read, station)
    missing = [station for station in stations if station not in levels]
    return {"levels": levels, "missing": missing}
