"""Whether a run of the loop has begun, or been stopped. The page names each run with a random id."""

from django.core.cache import cache

_SECONDS = 3600


def begin(run_id: str) -> bool:
    """False if it has begun before, or was stopped before it could."""
    return cache.add(_key(run_id), "running", _SECONDS)


def stop(run_id: str) -> None:
    cache.set(_key(run_id), "stopped", _SECONDS)


def is_stopped(run_id: str) -> bool:
    return bool(cache.get(_key(run_id)) == "stopped")


def _key(run_id: str) -> str:
    return f"tool-use:{run_id}"
