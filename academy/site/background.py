"""Periodic work on Huey, in threads of the process that serves requests.

The queue is in memory and holds only "look now". What there is to do is in the database, so a restart loses nothing.
"""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from django.core.cache import cache
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from huey import MemoryHuey, crontab
from huey.consumer import Consumer
from huey.exceptions import TaskLockedException

logger = logging.getLogger(__name__)
huey = MemoryHuey("academy", results=False)

_Job = TypeVar("_Job", bound=Callable[..., object])
# Several, so that a mail server that hangs does not hold up an LMS's marks.
_THREADS = 3


def periodic(*, minute: str = "*", hour: str = "*") -> Callable[[_Job], _Job]:
    """Run `job(now=...)` at these times, written as in a crontab and in UTC. Declare it in an app's `tasks.py`.

    One node takes each turn. A turn that fails is logged, and the job must be safe to run again.
    """

    def register(job: _Job) -> _Job:
        name = f"{job.__module__}.{job.__name__}"
        huey.periodic_task(crontab(minute=minute, hour=hour), name=name)(lambda: take_turn(name, job, timezone.now()))
        return job

    return register


def take_turn(name: str, job: Callable[..., object], now: datetime) -> None:
    try:
        with huey.lock_task(name):
            if cache.add(f"background:{name}:{now:%Y%m%d%H%M}", True, 120):
                job(now=now)
    except TaskLockedException:
        logger.info("%s is still running, and misses a turn", name)
    except Exception:
        logger.exception("%s failed, and will run again at its next turn", name)
    finally:
        # No request ends in this thread, so nothing else would give a pooled connection back.
        connection.close()


class _Consumer(Consumer):  # type: ignore[misc]
    def _set_signal_handlers(self) -> None:
        """The web server handles this process's signals."""


def start() -> Consumer:
    autodiscover_modules("tasks")
    consumer = _Consumer(huey, workers=_THREADS, scheduler_interval=5, max_delay=5)
    consumer.start()
    return consumer
