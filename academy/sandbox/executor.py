"""Runs the jobs that the scheduler lets through. Nothing here knows whose they are, or whose turn is next."""

import logging
import sys
import threading
from collections import deque
from contextlib import closing, suppress
from typing import Protocol

from academy.sandbox.deno import deno_executable
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.limits import DEFAULT_LIMITS, Limits, Supervisor, unsupervised
from academy.sandbox.process import Sandbox
from academy.sandbox.runtime import Runtime
from academy.sandbox.template_keeper import TemplateKeeper
from academy.sandbox.transcripts import Transcript

logger = logging.getLogger(__name__)

# A template takes about as much CPU as it saves on this many jobs, so a short command never starts one.
_JOBS_BEFORE_FORKING = 10
# A spare that started at once would compete for the CPU with the reply that carries the last result.
_TIDYING_INTERVAL_SECONDS = 0.1
_IDLE_INTERVAL_SECONDS = 1
_RETRY_SECONDS = 10


class Executor(Protocol):
    def execute(self, job: Job, supervisor: Supervisor = unsupervised) -> tuple[Transcript, ...]:
        """One transcript for each plan, in order. Raises SandboxUnavailableError for a fault of ours.

        Tell `supervisor` of the job's usage as it runs. If that answers False, raise JobStoppedError or else finish.
        """

    def healthy(self) -> bool: ...

    def wait_until_warm(self, timeout: float = 60) -> bool:
        """Get ready for many jobs. Wait until the first would start without delay, and say whether it would."""

    def close(self) -> None:
        """To be called once no job is running."""


class LocalExecutor:
    """Gives each job a process on this machine: a copy of a template if there is one, or else one started afresh.

    While there is no template, it keeps `size` processes in all, working or spare.
    """

    def __init__(self, runtime: Runtime, size: int, *, limits: Limits = DEFAULT_LIMITS, fork: bool = True) -> None:
        self._runtime, self._size, self._limits, self._executable = runtime, size, limits, deno_executable()
        forks = fork and sys.platform == "linux"
        self._templates = TemplateKeeper(runtime, self._executable, limits) if forks else None
        self._changed = threading.Condition()
        self._spares: deque[Sandbox] = deque()
        self._working = self._jobs = 0
        self._closed = self._failing = False
        self._keeper = threading.Thread(target=self._keep_spares, name="sandbox-spares", daemon=True)
        self._keeper.start()

    @property
    def is_forking(self) -> bool:
        return self._templates is not None and self._templates.are_ready

    def execute(self, job: Job, supervisor: Supervisor = unsupervised) -> tuple[Transcript, ...]:
        with self._changed:
            self._working += 1
            self._jobs += 1
        try:
            if self._templates and self._jobs > _JOBS_BEFORE_FORKING:
                self._templates.start()
            return self._in_copy(job, supervisor) or self._afresh(job, supervisor)
        finally:
            with self._changed:
                self._working -= 1
                self._changed.notify_all()

    def healthy(self) -> bool:
        """False once closed, and for as long as sandboxes fail to start."""
        return not self._closed and (self.is_forking or not self._failing)

    def wait_until_warm(self, timeout: float = 60) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._is_warm() or not self.healthy(), timeout)
            is_warm = self._is_warm()
        # Only now, so that it does not slow the server's start.
        if self._templates:
            self._templates.start()
        return is_warm

    def wait_until_forking(self, timeout: float = 120) -> bool:
        """Wait for the templates that jobs have needed so far, and say whether sandboxes are forked."""
        if self._templates is None:
            return False
        self._templates.start()
        return self._templates.wait_until_made(timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for spare in self._spares:
                spare.kill()
            self._changed.notify_all()
        self._keeper.join()
        if self._templates:
            self._templates.close()

    def _in_copy(self, job: Job, supervisor: Supervisor) -> tuple[Transcript, ...] | None:
        """None if there is no copy to be had, or if the job may have failed only because it ran in one."""
        if not self._templates or not (copy := self._templates.copy_for(job)):
            return None
        with closing(copy), suppress(SandboxUnavailableError):
            transcripts = copy.run(job, supervisor)
            if not any(map(_may_be_our_fault, transcripts)) and not _ended_between_plans(transcripts):
                return transcripts
        if copy.has_hung:
            logger.warning("A forked sandbox hung, so its job is run again afresh.")
            self._templates.renew()
        return None

    def _afresh(self, job: Job, supervisor: Supervisor) -> tuple[Transcript, ...]:
        with self._changed:
            spare = self._spares.popleft() if self._spares else None
        if spare:
            # If it died while it waited, none of the job has run.
            with closing(spare), suppress(SandboxUnavailableError):
                spare.wait_until_ready()
                return spare.run(job, supervisor)
        try:
            # A warm-up pays only if it is done while nobody waits.
            with closing(Sandbox(self._runtime, self._executable, self._limits, warm_up=False)) as sandbox:
                sandbox.wait_until_ready()
                self._failing = False
                return sandbox.run(job, supervisor)
        except SandboxUnavailableError:
            self._failing = True
            raise

    def _is_warm(self) -> bool:
        return self.is_forking or sum(spare.is_ready for spare in self._spares) == self._size

    def _spares_missing(self) -> int:
        return 0 if self.is_forking else self._size - self._working - len(self._spares)

    def _lacks_spares(self) -> bool:
        if self._templates and self.is_forking:
            return not self._working and self._templates.lack_spares
        return self._spares_missing() > 0

    def _keep_spares(self) -> None:
        while not self._closed:
            pause: float = _TIDYING_INTERVAL_SECONDS
            try:
                self._runtime.mark_used()
                self._discard_spares()
                self._start_spares()
            except Exception as error:  # Of any kind, or the executor would never be healthy again.
                if not self._closed:
                    logger.error("%s", error)
                self._failing, pause = True, _RETRY_SECONDS
            with self._changed:
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closed or self._lacks_spares(), _IDLE_INTERVAL_SECONDS)
                self._changed.wait_for(lambda: self._closed, pause)
        self._discard_spares()

    def _discard_spares(self) -> None:
        with self._changed:
            useless = [spare for spare in self._spares if self._closed or self.is_forking or not spare.is_alive()]
            for spare in useless:
                self._spares.remove(spare)
        for spare in useless:
            spare.close()

    def _start_spares(self) -> None:
        with self._changed:
            while not self._closed and self._spares_missing() > 0:
                self._spares.append(Sandbox(self._runtime, self._executable, self._limits))
            starting = [spare for spare in self._spares if not spare.is_ready]
        for spare in starting:
            spare.wait_until_ready()
            self._failing = False
        if self._templates and not self._working:
            self._templates.make_spares()


def _may_be_our_fault(transcript: Transcript) -> bool:
    """Whether a process ended early, other than at a line of the learner's that was seen to be using up the time."""
    if transcript.ending == "time":
        return not any(event.kind == "place" for event in transcript.events)
    return transcript.ending in ("crashed", "memory")


def _ended_between_plans(transcripts: tuple[Transcript, ...]) -> bool:
    """Whether plans were left over, though no limit stopped any that ran."""
    endings = {transcript.ending for transcript in transcripts}
    return "not_run" in endings and not endings & {"time", "output"}
