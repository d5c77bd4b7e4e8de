# fails: total
# en: This opens a new connection for every station. Put the loop inside the `async with` block.
# es: Esto abre una conexión nueva por cada estación. Pon el bucle dentro del bloque `async with`.
import asyncio

import network


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    total = 0
    for station in stations:
        async with network.connect() as connection:
            total += await connection.count(station)
    return total
