"""Boxes of paper and a scanner. Each scenario fills the boxes."""

import anyio

page_counts = {"letters": 3, "deeds": 2}
jams_on = ""
scanned: list[str] = []


class JamError(Exception):
    pass


def pages_in(box: str) -> list[str]:
    return [f"{box}/{number}" for number in range(1, page_counts[box] + 1)]


async def scan(page: str) -> None:
    await anyio.sleep(0.05)
    if page == jams_on:
        raise JamError(page)
    scanned.append(page)
