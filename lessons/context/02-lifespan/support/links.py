"""Slow connections to the city's two systems: "database" and "radio"."""

import asyncio

import city

# Everything that has been opened and closed, in order.
events: list[str] = []
# What the links have been asked to do, in order.
jobs: list[str] = []
# The systems that cannot be reached.
down: list[str] = []


class Link:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_open = True

    async def free_bikes(self, station: str) -> int:
        """Only the database knows this."""
        self._require("database")
        jobs.append("free_bikes")
        return city.stations[station]

    async def unlock(self, station: str) -> None:
        """Only the radio can do this."""
        self._require("radio")
        jobs.append("unlock")
        city.stations[station] -= 1

    async def close(self) -> None:
        self.is_open = False
        events.append(f"close {self.name}")

    def _require(self, name: str) -> None:
        if self.name != name or not self.is_open:
            raise ConnectionError(f"This needs an open link to the {name}.")


async def connect(name: str) -> Link:
    await asyncio.sleep(0.2)
    if name in down:
        raise ConnectionError(f"The {name} cannot be reached.")
    events.append(f"open {name}")
    return Link(name)
