# fails: total
# en: Without `await`, `connection.count(station)` is a coroutine and not a number.
# es: Sin `await`, `connection.count(station)` es una corrutina y no un número.
import asyncio

import network


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    total = 0
    async with network.connect() as connection:
        for station in stations:
            total += connection.count(station)
    return total
