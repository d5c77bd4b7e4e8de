"""Runs the ledger under uvicorn, with the stand-in services and a temporary database: python -m dev.run [PORT]"""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import db
import httpx2
import uvicorn

from dev import services

ROOT = Path(__file__).parent.parent


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def seed() -> None:
    """Replace every entry with those of seed.sql."""
    db.create()
    with db.transaction() as connection:
        connection.execute("DELETE FROM entries")
        connection.execute((ROOT / "dev" / "seed.sql").read_text())


@contextmanager
def stand_ins() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(services.app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def running(port: int) -> Iterator[str]:
    """Yields the ledger's URL. The settings go into this process's environment, so `db` opens the same file."""
    url = f"http://127.0.0.1:{port}/mcp"
    with TemporaryDirectory() as folder, stand_ins() as services_url:
        os.environ.update(
            LEDGER_URL=url,
            LEDGER_DB=str(Path(folder, "ledger.db")),
            ISSUER_URL=services_url,
            ISSUER_SECRET=services.ISSUER_SECRET,
            PAYMENTS_URL=services_url,
            PAYMENTS_KEY=services.PAYMENTS_KEY,
        )
        seed()
        command = [sys.executable, "-m", "uvicorn", "server:app", "--port", str(port)]
        with subprocess.Popen(command, cwd=ROOT) as process:
            try:
                wait_for(process, f"http://127.0.0.1:{port}/health")
                yield url
            finally:
                process.terminate()


def wait_for(process: subprocess.Popen, url: str) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            httpx2.get(url)
            return
        time.sleep(0.2)
    raise RuntimeError("The ledger did not start. Its own output says why.")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), running(int(sys.argv[1]) if sys.argv[1:] else 8000) as url:
        print(f"URL: {url}\nAda's token: {services.issue_token('ada', url)}\nPress Ctrl+C to stop.", flush=True)
        while True:
            time.sleep(60)
