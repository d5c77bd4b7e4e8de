"""Runs `academy serve` on loopback, for the tests and benchmarks that need the real server."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests

from scripts.lib.services import free_port

ROOT = Path(__file__).resolve().parents[2]
_START_SECONDS = 300


def site_environment(data_dir: Path, **variables: str) -> dict[str, str]:
    """This process's environment, less whatever points at another site. The cache folder is shared."""
    ours = ("ACADEMY_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    kept = {k: v for k, v in os.environ.items() if k == "ACADEMY_CACHE_DIR" or not k.startswith(ours)}
    return kept | {"ACADEMY_DATA_DIR": str(data_dir)} | variables


def academy(*arguments: object, env: dict[str, str], root: Path = ROOT) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(root / "manage.py"), *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=_START_SECONDS, check=False)


@dataclass(frozen=True)
class Node:
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def address(self) -> tuple[str, int]:
        return "127.0.0.1", int(self.url.rpartition(":")[2])

    def worker(self) -> psutil.Process:
        [worker] = [process for process in self.family() if "--multiprocessing-fork" in process.cmdline()]
        return worker

    def family(self) -> list[psutil.Process]:
        """Every process that the server has started."""
        return psutil.Process(self.process.pid).children(recursive=True)

    def sandboxes(self) -> list[psutil.Process]:
        return [process for process in self.family() if process.name().startswith("deno")]

    def wait_until_healthy(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(requests.RequestException):
                if requests.get(f"{self.url}/healthz", timeout=10).ok:
                    return
            time.sleep(0.2)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")


@contextlib.contextmanager
def serving(env: dict[str, str], log: Path, *, wait: bool = True, root: Path = ROOT) -> Iterator[Node]:
    """`root` is the checkout whose code is served."""
    port = free_port()
    with log.open("wb") as output:
        command = [sys.executable, str(root / "manage.py"), "serve", "--port", str(port)]
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    node = Node(f"http://127.0.0.1:{port}", process, log)
    try:
        if wait:
            node.wait_until_healthy()
        yield node
    finally:
        process.terminate()
        process.wait()
