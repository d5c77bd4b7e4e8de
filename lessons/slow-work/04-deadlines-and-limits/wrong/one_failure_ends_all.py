# fails: one-offline
# en: An exception that leaves a task cancels the other readings and crashes the call. Catch `OfflineError` inside
#     the task.
# es: Una excepción que sale de una tarea cancela las demás lecturas y hace fallar la llamada. Captura
#     `OfflineError` dentro de la tarea.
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
            levels[station] = await gauges.read(station)

    with anyio.move_on_after(5):
        async with anyio.create_task_group() as group:
            for station in stations:
                group.start_soon(read, station)
    missing = [station for station in stations if station not in levels]
    return {"levels": levels, "missing": missing}
