"""What must exist before a node can serve. Each step does nothing when its result is already there."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import CommandError
from redis import RedisError

from academy.ops import assets
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.runtime import ensure_runtime
from academy.site import database, environment

_Progress = Callable[[str], None]


def prepare_cache(progress: _Progress) -> Path:
    """Build the sandbox runtime and the static files, and return the folder of the latter."""
    environment.ensure_writable(settings.CACHE_DIR, variable="ACADEMY_CACHE_DIR")
    try:
        ensure_runtime(settings.CACHE_DIR, progress=progress)
        return assets.ensure_assets(settings.CACHE_DIR, progress)
    except (SandboxUnavailableError, OSError) as error:
        raise CommandError(f"Set-up stopped: {error}\nRun the same command again to carry on from here.") from None


def prepare_to_serve(progress: _Progress) -> Path:
    if not settings.LESSONS_DIR.is_dir():
        raise ImproperlyConfigured(f"ACADEMY_LESSONS_DIR names {settings.LESSONS_DIR}, which is not a folder.")
    try:
        cache.get("healthz")
    except RedisError as error:
        raise ImproperlyConfigured(f"The Redis server of REDIS_URL cannot be used: {error}") from None
    database.ensure_migrated(progress)
    return prepare_cache(progress)
