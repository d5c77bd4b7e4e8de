# fails: total
# en: The sum is kept outside the function, so a second call starts from the result of the first. Start from 0
#     inside the function.
# es: La suma se guarda fuera de la función, así que una segunda llamada parte del resultado de la primera. Empieza
#     desde 0 dentro de la función.
import asyncio

import network

total = 0


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    global total
    async with network.connect() as connection:
        calls = [connection.count(station) for station in stations]
        total += sum(await asyncio.gather(*calls))
    return total
