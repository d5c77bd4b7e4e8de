"""The process that answers requests. granian starts it, and it lives no longer than `academy serve` does."""

import contextlib
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any

import psutil
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse

_Application = Callable[[dict[str, Any], Any], Iterable[bytes]]
_OPEN_FILES = 8192
_logger = logging.getLogger(__name__)


def load() -> _Application:
    threading.Thread(target=_die_with_parent, name="parent-watch", daemon=True).start()
    _allow_many_connections()
    handler = get_wsgi_application()
    _warm_up()

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        response = handler(environ, start_response)
        if getattr(response, "streaming", True):
            return response
        # granian sends a list in one piece, and anything else through a channel.
        with contextlib.closing(response):
            return list(response)

    return application


def open_library() -> None:
    """Read the lessons, with any that the last process left in the middle of being published."""
    from academy.content.library import current_library
    from academy.studio.atomic_writes import recover
    from academy.studio.errors import StudioError

    try:
        recover(current_library())
    except StudioError as error:
        _logger.error("A lesson whose publishing was cut short could not be put back: %s", error)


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
    connections.close_all()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        for sandbox in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                sandbox.kill()
        os._exit(1)


def _allow_many_connections() -> None:
    """A browser keeps several connections open, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
