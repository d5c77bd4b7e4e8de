"""What the sandbox lacks. Code that asks for it is told so by name, rather than failing somewhere obscure."""

import _thread
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from . import faults, host

_REFUSALS: dict[str, tuple[type[Exception], str]] = {
    "threads": (RuntimeError, "The sandbox has no threads."),
    "network": (OSError, "The sandbox has no network."),
    "process": (OSError, "The sandbox cannot start processes."),
}


def report(limit: str) -> None:
    host.emit("limit", limit, line=faults.current_line(sys._getframe()))


def refusal(limit: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        report(limit)
        error, message = _REFUSALS[limit]
        raise error(message)

    return refuse


def _exit(status: int) -> NoReturn:
    raise SystemExit(status)


def install() -> None:
    entrances = [
        ("threads", threading.Thread, ["start"]),
        ("threads", _thread, ["start_new_thread"]),
        ("network", socket.socket, ["__init__"]),
        ("network", socket, ["getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr"]),
        ("process", subprocess.Popen, ["__init__"]),
        ("process", os, ["system", "popen", "fork", "execv", "execve", "posix_spawn", "posix_spawnp"]),
    ]
    for limit, owner, names in entrances:
        for name in names:
            setattr(owner, name, refusal(limit))
    # The real one would take the interpreter down, and the remaining plans with it.
    os._exit = _exit
