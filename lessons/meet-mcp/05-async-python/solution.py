import asyncio

import network


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    async with network.connect() as connection:
        calls = [connection.count(station) for station in stations]
        return sum(await asyncio.gather(*calls))
