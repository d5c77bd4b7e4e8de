"""The one pool that a server or a command uses, started when it is first needed."""

import atexit
import logging
import threading
from dataclasses import dataclass
from pathlib import Path

from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.pool import DEFAULT_QUEUE_LENGTH, DEFAULT_SIZE, Pool
from academy.sandbox.runtime import ensure_runtime
from academy.sandbox.scheduler import Scheduler

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Settings:
    cache_dir: Path
    size: int
    queue_length: int
    fork: bool
    grader_url: str


_lock = threading.Lock()
_settings: _Settings | None = None
_pool: Scheduler | None = None


def configure(
    *,
    cache_dir: Path,
    size: int = DEFAULT_SIZE,
    queue_length: int = DEFAULT_QUEUE_LENGTH,
    fork: bool = True,
    grader_url: str = "",
) -> None:
    """Say how the shared pool is to be made. This starts nothing."""
    global _settings
    _settings = _Settings(cache_dir, size, queue_length, fork, grader_url)


def _make_pool(settings: _Settings) -> Scheduler:
    runtime = ensure_runtime(settings.cache_dir, logger.info)
    if settings.grader_url:
        # Imported here, because its libraries would slow the start of every command.
        from academy.sandbox.remote.pool import RemotePool

        return RemotePool(settings.grader_url, runtime, settings.size, settings.queue_length)
    return Pool(runtime, settings.size, settings.queue_length, fork=settings.fork)


def shared_pool() -> Scheduler:
    """Builds the runtime if it is missing, and raises SandboxUnavailableError if that fails."""
    global _pool
    with _lock:
        if _pool is None:
            if _settings is None:
                raise SandboxUnavailableError("The sandbox is not configured: call configure() first.")
            _pool = _make_pool(_settings)
        return _pool


@atexit.register
def close_shared_pool() -> None:
    """Let accepted jobs finish and end the pool's processes. A later `shared_pool()` starts a new pool."""
    global _pool
    with _lock:
        pool, _pool = _pool, None
    if pool is not None:
        pool.close()
