"""A map library that is half async and half blocking. Each scenario sets its data and its speed."""

import time

import anyio

squares = {"harbour": "C4"}
heights = {"harbour": 12}
edition = "spring"
blocking_seconds = 4

called: list[str] = []


async def locate(place: str) -> str:
    called.append("locate")
    await anyio.sleep(1)
    return squares[place]


def read_survey(place: str) -> str:
    called.append("read_survey")
    time.sleep(blocking_seconds)
    return f"{place} is {heights[place]} m above the sea"


def draw(square: str) -> str:
    called.append("draw")
    time.sleep(blocking_seconds)
    return f"{edition}-{square}.png"
