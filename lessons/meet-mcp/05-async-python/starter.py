import asyncio

import network


async def total_bikes(stations: list[str]) -> int:
    """Add up the free bikes at these stations."""
    # Open a connection here, and ask each station.
    return 0
