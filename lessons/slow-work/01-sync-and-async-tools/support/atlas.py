"""A map library that is half async and half blocking. Each scenario sets its data and its speed."""

import time

import anyio

squares = {"harbour": "C4"}
heights = {"harbour": 12}
edition = "spring"
blocking_seconds = 4


async def locate(place: str) -> str:
    await anyio.sleep(1)
    return squares[place]


def read_survey(place: str) -> str:
    time.sleep(blocking_seconds)
    return f"{place} is {heights[place]} m above the sea"


def draw(square: str) -> str:
    time.sleep(blocking_seconds)
    return f"{edition}-{square}.png"
