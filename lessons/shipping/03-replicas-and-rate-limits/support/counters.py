"""Counters that every replica shares. In production they would be in Redis or a database."""

import math
import time

counts: dict[str, int] = {}
_ends: dict[str, float] = {}


async def hit(key: str, seconds: int) -> tuple[int, int]:
    """Count one more request. Returns the count, this one included, and the seconds until it starts again."""
    now = time.monotonic()
    if key in _ends and now >= _ends[key]:
        del _ends[key]
        counts.pop(key, None)
    counts[key] = counts.get(key, 0) + 1
    return counts[key], math.ceil(_ends.setdefault(key, now + seconds) - now)
