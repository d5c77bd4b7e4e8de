"""One sandbox process. Its limits are enforced from here, where the learner's code cannot reach them."""

import json
import math
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from academy.sandbox.deno import script_command, script_environment
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.limits import Limits
from academy.sandbox.runtime import Runtime
from academy.sandbox.transcripts import Ending, Recording, Transcript

_READY = b'{"kind":"ready"}\n'
_WATCH_INTERVAL_SECONDS = 0.025
_START_CPU_SECONDS = 5
# JSON spells a character in at most six bytes.
_BYTES_PER_CHARACTER = 6
_FRAMING_BYTES = 200


class Sandbox:
    """A restored interpreter that waits for one job. It never gets a second."""

    def __init__(self, runtime: Runtime, executable: str, limits: Limits, *, warm_up: bool = True) -> None:
        self._limits = limits
        self._killed_for: Ending | None = None
        command = script_command(executable, "process.mjs") + (["warm-up"] if warm_up else [])
        try:
            self._child = subprocess.Popen(
                _with_cpu_limit(command, _START_CPU_SECONDS + limits.job_seconds_for("tests")),
                cwd=runtime.directory,
                env=script_environment(runtime.directory),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                # Ctrl+C is for the server, which then lets running jobs finish.
                start_new_session=True,
            )
            self._usage = psutil.Process(self._child.pid)
        except (OSError, psutil.Error) as error:
            raise SandboxUnavailableError(f"The sandbox could not start: {error}") from error
        assert self._child.stdin
        assert self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout

    @property
    def pid(self) -> int:
        return self._child.pid

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def wait_until_ready(self) -> None:
        complaints = b""
        with self._watched(lambda: 0, self._limits.job_cpu_seconds):
            while line := self._output.readline():
                if line == _READY:
                    return
                complaints += line
        reason = complaints.decode(errors="replace").strip()[:2000] or self._killed_for or "it ended at once"
        raise SandboxUnavailableError(f"The sandbox could not start: {reason}")

    def run(self, job: Job) -> tuple[Transcript, ...]:
        recording = Recording(job, self._limits)
        request = json.dumps({"job": job.as_json(), "caps": self._limits.output_caps()}).encode()
        with self._watched(lambda: recording.plans_begun, self._limits.job_seconds_for(job.role)):
            with suppress(OSError), self._input:
                self._input.write(request)
            self._record(recording, len(job.plans))
        if not recording.plans_begun:
            raise SandboxUnavailableError("The sandbox ended before the job began.")
        return recording.finish(self._killed_for or "crashed")

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        for pipe in (self._input, self._output):
            with suppress(OSError):
                pipe.close()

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
    def _watched(self, plans_begun: Callable[[], int], job_seconds: float) -> Iterator[None]:
        done = threading.Event()
        arguments = (plans_begun, job_seconds, done)
        threading.Thread(target=self._watch, args=arguments, name="sandbox-watch", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _watch(self, plans_begun: Callable[[], int], job_seconds: float, done: threading.Event) -> None:
        limits = self._limits
        deadline = time.monotonic() + limits.wall_seconds
        with suppress(psutil.Error):
            job_began = plan_began = self._cpu_seconds()
            plan = 0
            while not done.wait(_WATCH_INTERVAL_SECONDS):
                cpu = self._cpu_seconds()
                if plan != plans_begun():
                    job_began = job_began if plan else cpu
                    plan, plan_began = plans_begun(), cpu
                is_spent = cpu - plan_began > limits.plan_cpu_seconds or cpu - job_began > job_seconds
                # Until the first plan begins, the time is ours.
                if (plan and is_spent) or time.monotonic() > deadline:
                    self._killed_for = "time"
                elif self._usage.memory_info().rss > limits.resident_bytes:
                    self._killed_for = "memory"
                if self._killed_for:
                    self.kill()
                    return

    def _cpu_seconds(self) -> float:
        times = self._usage.cpu_times()
        return times.user + times.system


def _with_cpu_limit(command: list[str], seconds: float) -> list[str]:
    """Have the system end a runaway whose watcher was killed. A waiting process ends when its input closes."""
    if os.name != "posix":
        return command
    return ["/bin/sh", "-c", f'ulimit -c 0; ulimit -t {math.ceil(seconds)}; exec "$@"', "sandbox", *command]
