"""Rate limits that refill continuously, kept in the cache so that nodes share them through Redis."""

import hashlib
import math
import threading
import time

from django.core.cache import cache

_MICROSECONDS = 1_000_000
# The cache has no compare-and-set. Two nodes that count in the same instant may count once, which a limit can bear.
_counting = threading.Lock()


def allow(key: str, *, limit: int, per_seconds: int, cost: int = 1, burst: int | None = None) -> bool:
    """Take `cost` from an allowance, and say whether there was enough. A refusal takes nothing.

    The allowance refills evenly, by `limit` in `per_seconds`. It holds at most `burst`, which is `limit` unless given.
    """
    if limit < 1:
        return False
    # Keys hold e-mail and network addresses, which do not belong in a shared cache.
    name = f"allowance:{per_seconds}:{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}"
    period = per_seconds * _MICROSECONDS
    with _counting:
        now = time.time_ns() // 1000
        # All that is stored is the moment at which the allowance will be full again.
        refill = max(cache.get(name, now) - now, 0) + cost * period // limit
        if refill > (limit if burst is None else burst) * period // limit:
            return False
        cache.set(name, now + refill, math.ceil(refill / _MICROSECONDS))
    return True
