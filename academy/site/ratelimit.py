"""Counts events in the cache, which every node shares when it is Redis."""

import hashlib

from django.core.cache import cache


def allow(key: str, *, limit: int, per_seconds: int) -> bool:
    """Count one event, and say whether it is within the limit. A window opens at its first event."""
    # Keys hold e-mail and network addresses, which do not belong in a shared cache.
    counter = f"ratelimit:{per_seconds}:{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}"
    if cache.add(counter, 1, per_seconds):
        return limit >= 1
    try:
        count = cache.incr(counter)
    except ValueError:  # The window closed between the two calls.
        count = 1
    if count == 1:
        # Redis makes a counter with no expiry when it increments one that has just expired.
        cache.set(counter, 1, per_seconds)
    return count <= limit
