import contextlib
import multiprocessing
import os
import socket
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from academy.ops import network, preparation

# Long enough for a full queue of Checks to finish.
_DRAIN_SECONDS = 60
_MOST_CONNECTIONS = 4096


class Command(BaseCommand):
    help = "Migrate, build what is missing, and serve the academy."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network (default: loopback)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *args: str, host: str, port: int, **options: Any) -> None:
        address = _claim(host, port)
        assets = preparation.prepare_to_serve(self._say)
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()  # type: ignore[attr-defined]

        # The worker is a fresh interpreter on every platform, and reads these with the rest of its settings.
        multiprocessing.set_start_method("spawn", force=True)
        os.environ["ACADEMY_ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *network.host_names(host, address)])
        os.environ["_ACADEMY_ASSETS"] = str(assets)

        threading.Thread(target=self._announce, args=(address, port), daemon=True).start()
        Granian(
            "academy.ops.worker:load",
            factory=True,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            address=address,
            port=port,
            websockets=False,
            blocking_threads=settings.SERVER_THREADS,
            backpressure=_MOST_CONNECTIONS,
            respawn_failed_workers=True,
            workers_kill_timeout=_DRAIN_SECONDS,
            log_level=LogLevels.error,
            log_dictconfig=settings.LOGGING,
        ).serve()

    def _say(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()

    def _announce(self, address: str, port: int) -> None:
        """Print the addresses once they answer, since people click on them at once."""
        first, *others = network.reachable_at(address)
        while not _is_listening(first.strip("[]"), port):
            time.sleep(0.1)
        self._say(f"MCP Academy is at {settings.PUBLIC_URL or f'http://{first}:{port}'}/ (Ctrl+C stops it)")
        for other in others:
            self._say(f"On your network: http://{other}:{port}/")


def _claim(host: str, port: int) -> str:
    if not 0 < port < 65536:
        raise CommandError(f"--port must be between 1 and 65535, not {port}.")
    try:
        return network.bindable_address(host, port)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CommandError(f"Cannot listen on {host}:{port}: {reason}. Choose another --host or --port.") from None


def _is_listening(address: str, port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((address, port), timeout=1):
        return True
    return False
