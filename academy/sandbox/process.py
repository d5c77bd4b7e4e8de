"""One sandbox process. Its limits are enforced from here, where the learner's code cannot reach them."""

import json
import math
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

import psutil

from academy.sandbox.deno import script_command, script_environment
from academy.sandbox.errors import JobStoppedError, SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.limits import Limits, Supervisor, Usage, unsupervised
from academy.sandbox.runtime import Runtime
from academy.sandbox.transcripts import Ending, Recording, Transcript

_READY = b'{"kind":"ready"}\n'
_WATCH_INTERVAL_SECONDS = 0.025
_START_CPU_SECONDS = 5
_ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
# JSON spells a character in at most six bytes.
_BYTES_PER_CHARACTER = 6
_FRAMING_BYTES = 200


class Interpreter:
    """A process that runs `engine/process.mjs`, however it was started. It never gets a second job."""

    # How long it may sleep while it has work to do. Its clock is virtual, so learners' code cannot make it sleep.
    hang_seconds = math.inf

    def __init__(self, process: psutil.Process, stdin: IO[bytes], stdout: IO[bytes], limits: Limits) -> None:
        self._process, self._input, self._output, self._limits = process, stdin, stdout, limits
        self._killed_for: Ending | None = None
        self._was_stopped = False
        self.has_hung = False

    @property
    def pid(self) -> int:
        return self._process.pid

    def is_alive(self) -> bool:
        with suppress(psutil.Error):
            return self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE
        return False

    def wait_until_ready(self) -> None:
        complaints = b""
        with self._watched(), suppress(OSError):
            while line := self._output.readline():
                if line == _READY:
                    return
                complaints += line
        reason = complaints.decode(errors="replace").strip()[:2000] or self._killed_for or "it ended at once"
        raise SandboxUnavailableError(f"The sandbox could not start: {reason}")

    def run(self, job: Job, supervisor: Supervisor = unsupervised) -> tuple[Transcript, ...]:
        limits = self._limits
        recording = Recording(job, limits)
        request = {"job": job.as_json(), "caps": limits.output_caps(), "cpuSeconds": _most_cpu_seconds(limits)}
        with self._watched(lambda: recording.plans_begun, limits.job_seconds_for(job.role), supervisor):
            self._send(request)
            with suppress(ConnectionError):
                self._record(recording, len(job.plans))
        if self._was_stopped and not recording.is_over:
            raise JobStoppedError
        if not recording.plans_begun:
            raise SandboxUnavailableError("The sandbox ended before the job began.")
        return recording.finish(self._killed_for or "crashed")

    def kill(self) -> None:
        with suppress(psutil.Error):  # psutil makes sure that the pid has not passed to another process.
            self._process.kill()

    def close(self) -> None:
        self.kill()
        self._disconnect()

    def _disconnect(self) -> None:
        for stream in (self._input, self._output):
            with suppress(OSError):
                stream.close()

    def _send(self, request: object) -> None:
        with suppress(OSError):  # Reading will find that it has ended.
            self._input.write(json.dumps(request).encode() + b"\n")
            self._input.flush()

    def _record(self, recording: Recording, plans: int) -> None:
        limits = self._limits
        room = limits.job_text * _BYTES_PER_CHARACTER + plans * limits.plan_events * _FRAMING_BYTES
        while not recording.is_over and (line := self._output.readline(room)):
            room -= len(line)
            # Anything but an event is Deno's own crash report, which names paths on this machine.
            with suppress(ValueError, RecursionError):
                recording.add(json.loads(line))
        if not room:
            self._killed_for = "output"

    @contextmanager
    def _watched(
        self, plans_begun: Callable[[], int] = int, job_seconds: float = 0, supervisor: Supervisor = unsupervised
    ) -> Iterator[None]:
        done = threading.Event()
        arguments = (plans_begun, job_seconds, supervisor, done)
        watcher = threading.Thread(target=self._watch, args=arguments, name="sandbox-watch", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(
        self, plans_begun: Callable[[], int], job_seconds: float, supervisor: Supervisor, done: threading.Event
    ) -> None:
        limits = self._limits
        began = last_awake = time.monotonic()
        with suppress(psutil.Error):
            job_began = plan_began = cpu = self._cpu_seconds()
            plan = 0
            while not done.wait(_WATCH_INTERVAL_SECONDS):
                earlier, cpu, now = cpu, self._cpu_seconds(), time.monotonic()
                # Until the first plan begins, the time is ours.
                if not plan:
                    job_began = cpu
                if not plan or plan != plans_begun():
                    plan, plan_began = plans_begun(), cpu
                if cpu > earlier or self._process.status() not in _ASLEEP:
                    last_awake = now
                usage = Usage(job_seconds=cpu - job_began, plan_seconds=cpu - plan_began)
                is_spent = usage.plan_seconds > limits.plan_cpu_seconds or usage.job_seconds > job_seconds
                if is_spent or now - began > limits.wall_seconds:
                    self._killed_for = "time"
                elif self._process.memory_info().rss > limits.resident_bytes:
                    self._killed_for = "memory"
                elif now - last_awake > self.hang_seconds:
                    self._killed_for, self.has_hung = "crashed", True
                self._was_stopped = not supervisor(usage) and not self._killed_for
                if self._killed_for or self._was_stopped:
                    self.kill()
                    return

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system


class Sandbox(Interpreter):
    """An interpreter that is started afresh, from the snapshot."""

    def __init__(self, runtime: Runtime, executable: str, limits: Limits, *, warm_up: bool = True) -> None:
        command = script_command(executable, "process.mjs") + (["warm-up"] if warm_up else [])
        environment = script_environment(runtime.directory)
        self._child = spawn(command, runtime, environment, subprocess.PIPE, cpu_seconds=_most_cpu_seconds(limits))
        super().__init__(self._child, self._child.stdin, self._child.stdout, limits)
        self._starting = threading.Lock()
        self.is_ready = False

    def wait_until_ready(self) -> None:
        """Several threads may wait, and may ask again."""
        with self._starting:
            if not self.is_ready:
                super().wait_until_ready()
                self.is_ready = True

    def close(self) -> None:
        self.kill()
        self._child.wait()
        with self._starting:
            self._disconnect()


def spawn(
    command: list[str], runtime: Runtime, environment: dict[str, str], channel: int, *, cpu_seconds: int | None = None
) -> psutil.Popen:
    """Start Deno with `channel` as its input and output. It ends by itself when its input closes.

    `cpu_seconds` has the system end a runaway whose watcher was killed.
    """
    if os.name == "posix":
        cpu_limit = f"ulimit -t {cpu_seconds}; " if cpu_seconds else ""
        command = ["/bin/sh", "-c", f'ulimit -c 0; {cpu_limit}exec "$@"', "sandbox", *command]
    try:
        return psutil.Popen(
            command,
            cwd=runtime.directory,
            env=environment,
            stdin=channel,
            stdout=channel,
            stderr=subprocess.STDOUT,
            # Ctrl+C is for the server, which then lets running jobs finish.
            start_new_session=True,
        )
    except (OSError, psutil.Error) as error:
        raise SandboxUnavailableError(f"The sandbox could not start: {error}") from error


def _most_cpu_seconds(limits: Limits) -> int:
    return math.ceil(_START_CPU_SECONDS + limits.job_seconds_for("tests"))
