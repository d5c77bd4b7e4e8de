# fails: out-of-time
# en: Each station's 5 seconds begin when it gets a place, so time in the queue is not counted. Put one deadline
#     around the whole group.
# es: Los 5 segundos de cada estación empiezan cuando consigue plaza, así que la cola no cuenta. Pon un único plazo
#     alrededor de todo el grupo.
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
                with anyio.move_on_after(5):
                    levels[station] = await gauges.read(station)
            except gauges.OfflineError:
                return

    async with anyio.create_task_group() as group:
        for station in stations:
            group.start_soon(read, station)
    missing = [station for station in stations if station not in levels]
    return {"levels": levels, "missing": missing}
