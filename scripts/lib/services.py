"""A real PostgreSQL and a real Redis, on free loopback ports, with their data in a temporary folder."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

_START_SECONDS = 60


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _program(name: str, package: str) -> str:
    # Debian keeps PostgreSQL's server programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := shutil.which(name) or (debian and str(debian[-1])):
        return found
    sys.exit(f"{name} is not installed. It is in the package {package}, of Debian or conda-forge.")


@dataclass
class Service:
    """A server, which a test may stop and start again at the same address."""

    url: str
    command: list[str]
    log: Path
    is_ready: Callable[[], bool]
    user: str | None = None
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                self.command, stdout=output, stderr=output, user=self.user, cwd=self.log.parent
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{self.command[0]} did not start:\n{self.log.read_text()}")
            time.sleep(0.1)

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)  # SIGTERM would make PostgreSQL wait for its clients to leave.
        self.process.wait()

    @contextmanager
    def running(self) -> Iterator["Service"]:
        try:
            self.start()
            yield self
        finally:
            self.stop()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.start()


@contextmanager
def postgresql_service(*, durable: bool = False) -> Iterator[Service]:
    """An empty database. Only a benchmark needs it to wait for the disk."""
    initdb = Path(_program("initdb", "postgresql")).resolve()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port, password = str(free_port()), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="academy-postgresql-") as scratch:
        folder = Path(scratch)
        (folder / "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)
        options = ["-U", "academy", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([initdb, "-D", "data", *options], user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        probe = [str(initdb.with_name("pg_isready")), "-q", "-h", "127.0.0.1", "-p", port, "-U", "academy"]
        command = [str(initdb.with_name("postgres")), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        command += ["-c", f"fsync={durable}"]
        url = f"postgresql://academy:{password}@127.0.0.1:{port}/postgres"
        with Service(url, command, folder / "log", lambda: subprocess.call(probe) == 0, user).running() as service:
            yield service


@contextmanager
def redis_service() -> Iterator[Service]:
    """An empty cache."""
    port, password = str(free_port()), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="academy-redis-") as scratch:
        log, options = Path(scratch, "log"), Path(scratch, "redis.conf")
        options.write_text(f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')
        command = [_program("redis-server", "redis-server"), str(options)]
        url = f"redis://:{password}@127.0.0.1:{port}/0"
        with Service(url, command, log, lambda: "Ready to accept connections" in log.read_text()).running() as service:
            yield service


@contextmanager
def postgresql(*, durable: bool = False) -> Iterator[str]:
    """The URL of an empty database, for a caller that never stops it."""
    with postgresql_service(durable=durable) as service:
        yield service.url


@contextmanager
def redis() -> Iterator[str]:
    with redis_service() as service:
        yield service.url


def main(command: list[str]) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        urls = {"DATABASE_URL": stack.enter_context(postgresql()), "REDIS_URL": stack.enter_context(redis())}
        try:
            if command:
                # Tests ignore DATABASE_URL, which may be a real site's.
                return subprocess.call(command, env=os.environ | urls | {f"TEST_{k}": v for k, v in urls.items()})
            print(*(f"export {name}={url}" for name, url in urls.items()), sep="\n", flush=True)
            signal.pause()
        except KeyboardInterrupt:
            return 130
    return 0


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
