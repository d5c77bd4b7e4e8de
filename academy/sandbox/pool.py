"""A fixed number of sandboxes, shared out first come, first served."""

import logging
import threading
from collections import deque
from dataclasses import dataclass
from typing import Self

from academy.sandbox.deno import deno_executable
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.limits import DEFAULT_LIMITS, Limits
from academy.sandbox.process import Sandbox
from academy.sandbox.runtime import Runtime
from academy.sandbox.transcripts import Transcript

logger = logging.getLogger(__name__)

DEFAULT_SIZE = 2
DEFAULT_QUEUE_LENGTH = 64

_LIVENESS_INTERVAL_SECONDS = 1
_RETRY_SECONDS = 10
# A replacement would compete for the CPU with the reply that carries the result.
_REPLACEMENT_DELAY_SECONDS = 0.1


@dataclass(eq=False)
class _Turn:
    ticket: str | None
    outcome: Sandbox | SandboxUnavailableError | None = None


class Pool:
    """Keeps at most `size` processes: starting, waiting or working. Each has a thread that replaces it."""

    def __init__(
        self,
        runtime: Runtime,
        size: int = DEFAULT_SIZE,
        queue_length: int = DEFAULT_QUEUE_LENGTH,
        *,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        if size < 1 or queue_length < 0:
            raise ValueError("A pool needs a size of at least 1 and a queue length of at least 0.")
        self.size, self.queue_length = size, queue_length
        self._runtime, self._limits, self._executable = runtime, limits, deno_executable()
        self._changed = threading.Condition()
        self._queue: deque[_Turn] = deque()
        self._starting: set[Sandbox] = set()
        self._waiting: deque[Sandbox] = deque()
        self._working: set[Sandbox] = set()
        self._admitted = 0
        self._closed = self._failing = False
        self._keepers = [threading.Thread(target=self._keep, name="sandbox-keeper", daemon=True) for _ in range(size)]
        for keeper in self._keepers:
            keeper.start()

    def run(self, job: Job, *, ticket: str | None = None) -> tuple[Transcript, ...]:
        """One transcript for each plan, in order. `ticket` names this job to `place_in_queue`."""
        if not job.plans:
            return ()
        turn = self._admit(ticket)
        try:
            retries = self.size
            while True:
                sandbox = self._wait_for(turn)
                try:
                    return sandbox.run(job)
                except SandboxUnavailableError:
                    # It died while it waited, as all the others may have. None of the job has run.
                    if not retries:
                        raise
                    retries -= 1
                    turn = self._return_to_front(ticket)
                finally:
                    self._release(sandbox)
        finally:
            self._leave(turn)

    def place_in_queue(self, ticket: str) -> int | None:
        """1 for the job that will run next; None if the job is not waiting."""
        with self._changed:
            return next((place for place, turn in enumerate(self._queue, 1) if turn.ticket == ticket), None)

    def healthy(self) -> bool:
        """False once closed, and for as long as sandboxes fail to start."""
        return not (self._closed or self._failing)

    def wait_until_warm(self, timeout: float = 60) -> bool:
        """Wait until every sandbox is ready for a job, and say whether they are."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) == self.size or not self.healthy(), timeout)
            return len(self._waiting) == self.size

    def close(self) -> None:
        """Refuse new jobs, finish those that were accepted, and end every process."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            self._changed.wait_for(self._is_drained)
            for sandbox in self._starting:
                sandbox.kill()
        for keeper in self._keepers:
            keeper.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _admit(self, ticket: str | None) -> _Turn:
        with self._changed:
            if self._closed:
                raise SandboxUnavailableError("The sandbox pool is closed.")
            if self._admitted >= self.size + self.queue_length:
                raise SandboxBusyError("The sandbox's queue is full.")
            self._admitted += 1
            self._queue.append(turn := _Turn(ticket))
            self._share_out()
            return turn

    def _return_to_front(self, ticket: str | None) -> _Turn:
        with self._changed:
            self._queue.appendleft(turn := _Turn(ticket))
            self._share_out()
            return turn

    def _wait_for(self, turn: _Turn) -> Sandbox:
        with self._changed:
            while turn.outcome is None:
                self._changed.wait()
        if isinstance(turn.outcome, SandboxUnavailableError):
            raise turn.outcome
        return turn.outcome

    def _release(self, sandbox: Sandbox) -> None:
        with self._changed:
            self._working.discard(sandbox)
            self._changed.notify_all()

    def _leave(self, turn: _Turn) -> None:
        with self._changed:
            # Either is left over only when the caller was interrupted.
            if turn in self._queue:
                self._queue.remove(turn)
            if isinstance(turn.outcome, Sandbox):
                self._working.discard(turn.outcome)
            self._admitted -= 1
            self._changed.notify_all()

    def _share_out(self) -> None:
        while self._queue and self._waiting:
            sandbox = self._queue.popleft().outcome = self._waiting.popleft()
            self._working.add(sandbox)
        self._changed.notify_all()

    def _is_drained(self) -> bool:
        return self._closed and not self._admitted

    def _keep(self) -> None:
        while not self._is_drained():
            try:
                self._see_one_through()
                pause: float = _REPLACEMENT_DELAY_SECONDS
            except Exception as error:  # Of any kind: were this thread to die, the queue would wait for ever.
                self._report(error if isinstance(error, SandboxUnavailableError) else SandboxUnavailableError(error))
                pause = _RETRY_SECONDS
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._is_drained(), pause)

    def _start(self) -> Sandbox:
        # A warm-up pays only if it is done while nobody waits.
        return Sandbox(self._runtime, self._executable, self._limits, warm_up=not self._queue)

    def _see_one_through(self) -> None:
        sandbox = self._start()
        try:
            with self._changed:
                if self._is_drained():
                    return
                self._starting.add(sandbox)
            sandbox.wait_until_ready()
            self._offer(sandbox)
        finally:
            with self._changed:
                self._starting.discard(sandbox)
            sandbox.close()

    def _offer(self, sandbox: Sandbox) -> None:
        """Return once the sandbox has been used, has died, or is no longer needed."""
        with self._changed:
            self._failing = False
            self._starting.discard(sandbox)
            self._waiting.append(sandbox)
            self._share_out()
            while sandbox in self._waiting:
                self._runtime.mark_used()
                if self._is_drained() or not sandbox.is_alive():
                    self._waiting.remove(sandbox)
                else:
                    self._changed.wait(_LIVENESS_INTERVAL_SECONDS)
            self._changed.wait_for(lambda: sandbox not in self._working)

    def _report(self, error: SandboxUnavailableError) -> None:
        """Tell the first in line, so that nobody waits for a sandbox that will never come."""
        with self._changed:
            if self._is_drained():
                return
            logger.error("%s", error)
            self._failing = True
            if self._queue:
                self._queue.popleft().outcome = error
            self._changed.notify_all()
