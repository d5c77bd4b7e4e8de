"""Sandboxes as copies of a template: a warm interpreter that never sees a job. `engine/fork.mjs` is the other end.

Deno does not support forking, so no template is used before it has passed a self-test.
"""

import socket
import threading
from contextlib import ExitStack, closing, suppress
from typing import Self

import psutil

from academy.sandbox.deno import script_command, script_environment
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import Limits
from academy.sandbox.process import Interpreter, spawn
from academy.sandbox.runtime import Runtime

_SELF_TEST = Job(
    "import json, os\nprint(hasattr(json, 'mark'), os.urandom(16).hex())\njson.mark = 1", (Plan("self-test"),), "script"
)


class Copy(Interpreter):
    hang_seconds = 2

    def __init__(self, process: psutil.Process, channel: socket.socket, limits: Limits) -> None:
        super().__init__(process, channel.makefile("wb"), channel.makefile("rb"), limits)
        self._channel = channel

    def is_isolated(self) -> bool:
        """Whether it holds nothing of its template's but private memory."""
        shares_memory = any(area.perms.endswith("s") for area in self._process.memory_maps(grouped=False))
        return (self._process.num_fds(), self._process.num_threads(), shares_memory) == (3, 1, False)

    def warm_up(self) -> None:
        """Pay now for its first writes to its template's pages, which are a quarter of a job."""
        self.wait_until_ready()
        self._send({"warmUp": True})
        self.wait_until_ready()

    def _disconnect(self) -> None:
        super()._disconnect()
        self._channel.close()


class Template(Copy):
    def __init__(self, process: psutil.Process, channel: socket.socket, limits: Limits) -> None:
        super().__init__(process, channel, limits)
        self._asking = threading.Lock()
        # Holds one warm copy at most. Popping from a list needs no lock.
        self._spares: list[Copy] = []

    @classmethod
    def start(cls, runtime: Runtime, executable: str, limits: Limits) -> Self:
        command = [*script_command(executable, "process.mjs", template=True), "template"]
        environment = script_environment(runtime.directory, template=True)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            return cls(spawn(command, runtime, environment, theirs.fileno()), ours.dup(), limits)

    @property
    def has_spare(self) -> bool:
        return bool(self._spares)

    def copy(self) -> Copy:
        return Copy(*self._fork(), self._limits)

    def spare_or_copy(self) -> Copy:
        with suppress(IndexError):
            return self._spares.pop()
        return self.copy()

    def make_spare(self) -> None:
        with ExitStack() as unless_kept:
            (spare := unless_kept.enter_context(closing(self.copy()))).warm_up()
            with self._asking:
                if not self._output.closed:
                    self._spares.append(spare)
                    unless_kept.pop_all()

    def copy_as_template(self) -> "Template":
        """The copy must be told to `load`."""
        return Template(*self._fork(), self._limits)

    def load(self, bundles: tuple[str, ...]) -> None:
        self.wait_until_ready()
        self._send({"bundles": bundles})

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
        with suppress(IndexError):
            self._spares.pop().close()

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
