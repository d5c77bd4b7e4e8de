"""A pretend connection to the stations. Each question takes a second."""

import asyncio
from contextlib import asynccontextmanager

import city

# "open" and "close", in the order in which they happened.
history = []
# The stations that have been asked.
asked = []


class Connection:
    def __init__(self):
        self.is_open = True

    async def count(self, station):
        """The free bikes at a station. Raises KeyError if there is no such station."""
        if not self.is_open:
            raise RuntimeError("The connection is closed. Use it inside the `async with` block.")
        asked.append(station)
        await asyncio.sleep(1)
        return city.bikes[station]


@asynccontextmanager
async def connect():
    connection = Connection()
    history.append("open")
    try:
        yield connection
    finally:
        connection.is_open = False
        history.append("close")
