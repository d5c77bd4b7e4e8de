"""River gauges behind one small gateway. Each scenario sets their levels and delays."""

import anyio

# A level of None stands for a station that is offline. An unknown one counts as offline too.
levels: dict[str, float | None] = {"weir": 1.4}
delays: dict[str, float] = {"weir": 2}

connections = 0
most_connections = 0
asked: list[str] = []


class OfflineError(Exception):
    pass


async def read(station: str) -> float:
    global connections, most_connections
    asked.append(station)
    connections += 1
    most_connections = max(most_connections, connections)
    try:
        await anyio.sleep(delays.get(station, 0))
    finally:
        connections -= 1
    if (level := levels.get(station)) is None:
        raise OfflineError(station)
    return level
