"""Folders, the database and the cache."""

import re
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from academy.site import environment
from academy.site.settings.capacity import DATABASE_CONNECTIONS

DATA_DIR = environment.data_dir()
CACHE_DIR = environment.cache_dir()
LESSONS_DIR = environment.folder("ACADEMY_LESSONS_DIR", environment.RESOURCES / "lessons")
EXTRA_LESSONS = tuple(path for path in environment.folders("ACADEMY_EXTRA_LESSONS") if path != LESSONS_DIR)
HIDDEN_COURSES = environment.words("ACADEMY_HIDDEN_COURSES")
# Redis is what several nodes share, so it is the sign that this is one of them.
NODES_KEEP_OWN_FILES = bool(environment.text("REDIS_URL")) and not environment.flag("ACADEMY_SHARED_FILES")


def _database(url: str) -> dict[str, Any]:
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, postgresql:// or sqlite://.")
    if url.startswith("sqlite") and not re.match(r"sqlite://(/[^?]|:memory:)", url):
        # The name would be read as a host, and the database kept in memory.
        raise ImproperlyConfigured(
            "DATABASE_URL must name a file after three slashes, as in sqlite:///academy.db or sqlite:////srv/academy.db."
        )
    try:
        database = dict(dj_database_url.parse(url)) if url else {"NAME": DATA_DIR / "academy.sqlite3"}
    except ValueError:
        # The parser's own message may quote the password.
        raise ImproperlyConfigured("DATABASE_URL is not a valid URL. Percent-encode its password.") from None
    if url.startswith("postgres"):
        # With no reconnect_timeout the pool connects when a request asks, not after pauses that double.
        pool = {"min_size": 2, "max_size": DATABASE_CONNECTIONS, "max_idle": 30, "timeout": 10, "reconnect_timeout": 0}
        options = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "pool": pool}
        return database | {"ENGINE": "academy.site.postgresql", "OPTIONS": options | database.get("OPTIONS", {})}  # type: ignore[operator]
    return database | {
        "ENGINE": "django.db.backends.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that meets another writer fails at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }


def _cache(url: str) -> dict[str, Any]:
    if not url:
        return {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")
    return {
        "BACKEND": "academy.site.cache.RedisOrLocalCache",
        "LOCATION": url,
        "KEY_PREFIX": "academy",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }


DATABASES = {"default": _database(environment.text("DATABASE_URL"))}
CACHES = {
    "default": _cache(environment.text("REDIS_URL")),
    # What {% cache %} uses. It stays in the process, so that no fragment outlives the release that rendered it.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "fragments",
        "OPTIONS": {"MAX_ENTRIES": 3000},
    },
}
if environment.flag("ACADEMY_DEBUG"):
    CACHES["template_fragments"] = {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
