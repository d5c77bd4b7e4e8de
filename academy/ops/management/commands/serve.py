import contextlib
import multiprocessing
import os
import socket
import threading
import time
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from academy.ops import network, preparation, worker
from academy.site import origin

# Long enough for a full queue of Checks to finish.
_DRAIN_SECONDS = 60
_MOST_CONNECTIONS = 4096


class _Server(MPServer):
    """granian with one worker process, which it tells when it is stopping."""

    def __init__(self, address: str, port: int) -> None:
        super().__init__(
            "academy",
            interface=Interfaces.ASGINL,
            http=HTTPModes.http1,
            address=address,
            port=port,
            websockets=False,
            backpressure=_MOST_CONNECTIONS,
            respawn_failed_workers=True,
            workers_kill_timeout=_DRAIN_SECONDS,
            log_level=LogLevels.error,
            log_dictconfig=settings.LOGGING,
        )
        self._stopping, self._running = multiprocessing.Pipe(duplex=False)

    def run(self) -> None:
        self.serve(target_loader=partial(worker.load, self._stopping), wrap_loader=False)

    def shutdown(self, exit_code: int = 0) -> None:
        self._running.close()
        super().shutdown(exit_code)  # type: ignore[no-untyped-call]


class Command(BaseCommand):
    help = "Migrate, build what is missing, and serve the academy."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network (default: loopback)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *args: str, host: str, port: int, **options: Any) -> None:
        with contextlib.ExitStack() as stack:
            address = _claim(stack, host, port)
            assets = preparation.prepare_to_serve(self._say)
            connection.close()
            if connection.vendor == "postgresql":
                connection.close_pool()  # type: ignore[attr-defined]

            # The worker is a fresh interpreter on every platform, and reads these with the rest of its settings.
            multiprocessing.set_start_method("spawn", force=True)
            hosts = [*settings.ALLOWED_HOSTS, *network.host_names(host, address)]
            os.environ["ACADEMY_ALLOWED_HOSTS"] = ",".join(hosts)
            os.environ["_ACADEMY_ASSETS"] = str(assets)
            first, *others = network.reachable_at(address)
            stack.enter_context(origin.recorded(f"http://{others[0] if others else first}:{port}"))

            threading.Thread(target=self._announce, args=(address, port), daemon=True).start()
            _Server(address, port).run()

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


def _claim(stack: contextlib.ExitStack, host: str, port: int) -> str:
    if not 0 < port < 65536:
        raise CommandError(f"--port must be between 1 and 65535, not {port}.")
    try:
        return stack.enter_context(network.claimed(host, port))
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CommandError(f"Cannot listen on {host}:{port}: {reason}. Choose another --host or --port.") from None


def _is_listening(address: str, port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((address, port), timeout=1):
        return True
    return False
