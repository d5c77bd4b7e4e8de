# fails: total
# en: The connection closes where the indented block ends. Indent the loop so that it is inside the block.
# es: La conexión se cierra donde termina el bloque sangrado. Sangra el bucle para que quede dentro del bloque.
import asyncio

import network


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    total = 0
    async with network.connect() as connection:
        pass
    for station in stations:
        total += await connection.count(station)
    return total
