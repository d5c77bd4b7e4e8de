"""A cache in Redis that carries on in the node's own memory while Redis is down."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

# A Redis that hangs makes each try wait for a timeout, so it is left alone for a while after a failure.
RETRY_SECONDS = 5

_logger = logging.getLogger(__name__)
# By address, and outside the backend, because Django makes one backend for each thread.
_retry_at: dict[str, float] = {}


def _with_fallback(name: str) -> Callable[..., Any]:
    def method(self: "RedisOrLocalCache", *args: Any, **kwargs: Any) -> Any:
        if not self.is_local:
            try:
                return getattr(self.redis, name)(*args, **kwargs)
            except RedisError as error:
                _logger.warning("Redis cannot be used, so this node keeps its own limits and cache: %s", error)
                _retry_at[self.address] = time.monotonic() + RETRY_SECONDS
        return getattr(self.local, name)(*args, **kwargs)

    return method


class RedisOrLocalCache(BaseCache):
    def __init__(self, address: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.address = address
        self.redis = RedisCache(address, params)
        self.local = LocMemCache(address, {"OPTIONS": {"MAX_ENTRIES": 20_000}})

    @property
    def is_local(self) -> bool:
        """Whether Redis failed a moment ago."""
        return time.monotonic() < _retry_at.get(self.address, 0)

    add = _with_fallback("add")
    get = _with_fallback("get")
    set = _with_fallback("set")
    touch = _with_fallback("touch")
    incr = _with_fallback("incr")
    delete = _with_fallback("delete")
    clear = _with_fallback("clear")
