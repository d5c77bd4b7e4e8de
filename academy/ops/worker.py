"""The process that answers requests. granian starts it, and it lives no longer than `academy serve` does."""

import contextlib
import logging
import multiprocessing
import os
import sys
import threading
import time
from multiprocessing.connection import Connection

import django
import psutil
from django.conf import settings
from django.db import DatabaseError, connection
from django.urls import reverse

from academy.ops.handler import Handler
from academy.site import background

_OPEN_FILES = 8192
# How long clients are given to take their last replies, once the server is stopping and has no more work.
_LINGER_SECONDS = 2
_logger = logging.getLogger(__name__)


def load(stopping: Connection) -> Handler:
    """The application. `stopping` is a pipe, which the parent closes when it is told to stop."""
    threading.Thread(target=_die_with_parent, name="parent-watch", daemon=True).start()
    _allow_many_connections()
    django.setup(set_prefix=False)
    handler = Handler()
    _warm_up()
    background.start()
    threading.Thread(target=_stop_when_idle, args=(stopping, handler), name="stop-watch", daemon=True).start()
    return handler


def open_library() -> None:
    """Read the lessons, with any that the last process left in the middle of being published."""
    from academy.content.library import current_library
    from academy.studio.atomic_writes import recover
    from academy.studio.errors import StudioError

    try:
        recover(current_library())
    except StudioError as error:
        _logger.error("A lesson whose publishing was cut short could not be put back: %s", error)
    for clash in current_library().clashes:
        _logger.error("%s is not served. %s", clash.file.parent, clash.message)


def _warm_up() -> None:
    """Do now what the first visitor would otherwise wait for."""
    from academy.sandbox.errors import SandboxUnavailableError
    from academy.sandbox.shared import shared_pool

    try:
        shared_pool().wait_until_warm()
    except SandboxUnavailableError as error:
        _logger.error("Checks are unavailable: %s", error)
    reverse("home")
    open_library()
    str(settings.SECRET_KEY)
    with contextlib.suppress(DatabaseError):  # A worker may be started again during an outage.
        connection.introspection.table_names()
    # SQLite removes its side files with the last connection, and on a full disk could not make them again to read.
    if connection.vendor != "sqlite":
        connection.close()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _exit(1)


def _stop_when_idle(stopping: Connection, handler: Handler) -> None:
    """granian waits for every open connection, even one whose client has stalled."""
    with contextlib.suppress(EOFError, OSError):
        stopping.recv()
    idle_since = time.monotonic()
    while time.monotonic() - idle_since < _LINGER_SECONDS:
        time.sleep(0.05)
        if handler.requests_at_work:
            idle_since = time.monotonic()
    _exit(0)


def _exit(status: int) -> None:
    for sandbox in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            sandbox.kill()
    os._exit(status)


def _allow_many_connections() -> None:
    """A browser keeps several connections open, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
