"""Sandboxes as copies of a template: a warm interpreter that never sees a job. `engine/fork.mjs` is the other end.

Deno does not support forking, so no template is used before it has passed a self-test.
"""

import logging
import socket
import threading
import time
from contextlib import closing, suppress
from typing import Self

import psutil

from academy.sandbox.deno import script_command, script_environment
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.guest import bundles
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import Limits
from academy.sandbox.process import Interpreter, spawn
from academy.sandbox.runtime import Runtime

logger = logging.getLogger(__name__)

# Copies share their template's address layout, so it does not last for ever.
_COPIES_BEFORE_RENEWAL = 2000
_MOST_TEMPLATES = 8
_SECONDS_BETWEEN_STARTS = 10
_SECONDS_AFTER_FAILURE = 600

_SELF_TEST = Job(
    "import json, os\nprint(hasattr(json, 'mark'), os.urandom(16).hex())\njson.mark = 1", (Plan("self-test"),), "script"
)

# The bundles that a template has loaded. The first template has none, and the others are copies of it.
_Bundles = tuple[str, ...]


class Copy(Interpreter):
    hang_seconds = 2

    def __init__(self, process: psutil.Process, channel: socket.socket, limits: Limits) -> None:
        super().__init__(process, channel.makefile("wb"), channel.makefile("rb"), limits)
        self._channel = channel

    def is_isolated(self) -> bool:
        """Whether it holds nothing of its template's but private memory."""
        shares_memory = any(area.perms.endswith("s") for area in self._process.memory_maps(grouped=False))
        return (self._process.num_fds(), self._process.num_threads(), shares_memory) == (3, 1, False)

    def _disconnect(self) -> None:
        super()._disconnect()
        self._channel.close()


class Template(Copy):
    def __init__(self, process: psutil.Process, channel: socket.socket, limits: Limits) -> None:
        super().__init__(process, channel, limits)
        self._asking = threading.Lock()

    @classmethod
    def start(cls, runtime: Runtime, executable: str, limits: Limits) -> Self:
        command = [*script_command(executable, "process.mjs", template=True), "template"]
        environment = script_environment(runtime.directory, template=True)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            return cls(spawn(command, runtime, environment, theirs.fileno()), ours.dup(), limits)

    def copy(self) -> Copy:
        return Copy(*self._fork(), self._limits)

    def copy_as_template(self) -> "Template":
        """The copy must be told to `load`."""
        return Template(*self._fork(), self._limits)

    def load(self, names: _Bundles) -> None:
        self.wait_until_ready()
        self._send({"bundles": names})

    def self_test(self) -> None:
        """Raise SandboxUnavailableError unless copies run a job, and share no file, memory, state or randomness."""
        printed = []
        for _ in range(2):
            with closing(self.copy()) as copy:
                copy.wait_until_ready()
                if not copy.is_isolated():
                    raise SandboxUnavailableError("A copy kept some of its template's files, threads or memory.")
                (transcript,) = copy.run(_SELF_TEST)
            printed.append("".join(event.text for event in transcript.events))
            if transcript.ending != "finished" or not printed[-1].startswith("False "):
                raise SandboxUnavailableError(f"A copy ran its test wrongly: {transcript}")
        if printed[0] == printed[1]:
            raise SandboxUnavailableError("Two copies drew the same random numbers.")

    def retire(self) -> None:
        """Make no more copies. The process ends once those that it made have."""
        with self._asking:
            self._disconnect()

    def wait_until_ended(self, timeout: float) -> None:
        try:
            self._process.wait(timeout)
        except psutil.TimeoutExpired:
            self.kill()
            self._process.wait()

    def _fork(self) -> tuple[psutil.Process, socket.socket]:
        try:
            ours, theirs = socket.socketpair()
            with ours, theirs, self._asking, self._watched():
                socket.send_fds(self._channel, [b"?"], [theirs.fileno()])
                return psutil.Process(int(self._output.readline())), ours.dup()
        except (OSError, ValueError, psutil.Error) as error:
            raise SandboxUnavailableError(f"The template made no copy: {error}") from error


class Templates:
    """Keeps a template for each set of bundles that jobs need. No job waits for one to be made."""

    def __init__(self, runtime: Runtime, executable: str, limits: Limits) -> None:
        self._runtime, self._executable, self._limits = runtime, executable, limits
        self._changed = threading.Condition()
        self._ready: dict[_Bundles, Template] = {}
        self._wanted: list[_Bundles] = []
        self._starting: Template | None = None
        self._next_start = 0.0
        self._copies = 0
        self._closed = False
        self._maker = threading.Thread(target=self._make_what_is_wanted, name="sandbox-templates", daemon=True)
        self._maker.start()

    @property
    def are_ready(self) -> bool:
        return bool(self._ready)

    def start(self) -> None:
        if not self._ready:
            self.renew()

    def renew(self) -> None:
        """Start a new first template. Until it has passed its self-test, the old ones stay in use."""
        with self._changed:
            if time.monotonic() >= self._next_start:
                self._want(())

    def wait_until_made(self, timeout: float) -> bool:
        """Wait for the templates that have been asked for, and say whether there is any."""
        with self._changed:
            self._changed.wait_for(lambda: not self._wanted, timeout)
            return self.are_ready

    def copy_for(self, job: Job) -> Copy | None:
        if not self._ready:
            return None
        needed = tuple(bundles.missing_for(job.as_json()))
        with self._changed:
            self._copies += 1
            if self._copies > _COPIES_BEFORE_RENEWAL:
                self.renew()
            if needed not in self._ready and len(self._ready) + len(self._wanted) < _MOST_TEMPLATES:
                self._want(needed)
            # A copy of the first template loads the bundles for itself.
            template = self._ready.get(needed) or self._ready.get(())
        try:
            return template.copy() if template else None
        except SandboxUnavailableError as error:
            logger.warning("%s", error)
            self.renew()
            return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            if self._starting:
                self._starting.kill()
            self._changed.notify_all()
        self._maker.join()

    def _want(self, names: _Bundles) -> None:
        if names not in self._wanted:
            self._wanted.append(names)
            self._changed.notify_all()

    def _make_what_is_wanted(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed, timeout=1)
                if self._closed:
                    break
                wanted = self._wanted[:1]
            if not all(template.is_alive() for template in self._ready.values()):
                self._replace_all(None)
                self.renew()
            for names in wanted:
                self._make(names)
                with self._changed:
                    self._wanted.remove(names)
                    self._changed.notify_all()
        self._replace_all(None)

    def _make(self, names: _Bundles) -> None:
        first = self._ready.get(())
        if names and not first:
            return
        template = self._tested(first if names else None, names)
        if template and names:
            with self._changed:
                self._ready[names] = template
        else:
            self._next_start = time.monotonic() + (_SECONDS_BETWEEN_STARTS if template else _SECONDS_AFTER_FAILURE)
            self._replace_all(template)

    def _tested(self, original: Template | None, names: _Bundles) -> Template | None:
        template = None
        try:
            if original:
                template = original.copy_as_template()
                template.load(names)
            else:
                template = Template.start(self._runtime, self._executable, self._limits)
            with self._changed:
                self._starting = template
                if self._closed:
                    template.kill()
            template.wait_until_ready()
            template.self_test()
            return template
        except Exception as error:  # Of any kind: jobs can always do without a template.
            if not self._closed:
                logger.warning("Forking failed its self-test, so each sandbox is started afresh. %s", error)
            if template:
                template.close()
                if not original:
                    template.wait_until_ended(0)
            return None
        finally:
            self._starting = None

    def _replace_all(self, first: Template | None) -> None:
        with self._changed:
            old, self._ready, self._copies = self._ready, {(): first} if first else {}, 0
        for template in old.values():
            template.retire()
        if old:
            with suppress(psutil.Error):
                old[()].wait_until_ended(1 if self._closed else self._limits.wall_seconds)
