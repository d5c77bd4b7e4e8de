"""Makes each job wait for its turn, by the rules of `fairness.py`, and then hands it to an executor."""

import threading
from functools import partial
from time import monotonic
from typing import Self

from academy.sandbox.errors import JobStoppedError, SandboxBusyError, SandboxUnavailableError
from academy.sandbox.executor import Executor
from academy.sandbox.fairness import Entry, FairQueue
from academy.sandbox.jobs import Job
from academy.sandbox.limits import Usage
from academy.sandbox.senders import current_sender
from academy.sandbox.transcripts import Transcript

_SENDER_CHECK_SECONDS = 0.25


class Scheduler:
    """Runs at most `size` jobs at once, each on its caller's thread, and lets at most `queue_length` more wait."""

    def __init__(self, executor: Executor, size: int, queue_length: int) -> None:
        self.executor, self.size, self.queue_length = executor, size, queue_length
        self._queue = FairQueue(size, queue_length)
        self._changed = threading.Condition()
        self._closed = False

    def run(self, job: Job, *, ticket: str | None = None) -> tuple[Transcript, ...]:
        """One transcript for each plan, in order. `ticket` names this job to `place_in_queue`.

        The job is the current sender's. Raises SandboxBusyError if there is no room for it, or if its sender goes.
        """
        if not job.plans:
            return ()
        entry = Entry(job.source, current_sender(), ticket)
        try:
            self._admit(entry)
            while True:
                self._wait_for_turn(entry)
                try:
                    transcripts = self.executor.execute(job, partial(self._may_go_on, entry))
                except JobStoppedError:
                    with self._changed:
                        self._queue.put_back(entry)
                        self._start_jobs()
                else:
                    with self._changed:
                        self._queue.note_finished(entry, monotonic())
                    return transcripts
        finally:
            with self._changed:
                self._queue.remove(entry)
                self._start_jobs()

    def place_in_queue(self, ticket: str) -> int | None:
        """1 for the job that will run next; None if the job is not waiting."""
        with self._changed:
            entries = self._queue.in_order(monotonic())
        return next((place for place, entry in enumerate(entries, 1) if entry.ticket == ticket), None)

    def load(self) -> tuple[int, int]:
        """How many jobs are running, and how many are waiting."""
        with self._changed:
            return len(self._queue.running), len(self._queue.waiting)

    def resize(self, size: int) -> None:
        with self._changed:
            self.size = size
            self._queue.resize(size)
            self._start_jobs()

    def healthy(self) -> bool:
        """False once closed, and for as long as sandboxes fail to start."""
        return not self._closed and self.executor.healthy()

    def wait_until_warm(self, timeout: float = 60) -> bool:
        """Wait until a job would start without delay, and say whether it would."""
        return self.executor.wait_until_warm(timeout)

    def close(self) -> None:
        """Refuse new jobs, finish those that were accepted, and end every process."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._queue)
        self.executor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _admit(self, entry: Entry) -> None:
        with self._changed:
            if self._closed:
                raise SandboxUnavailableError("The sandbox pool is closed.")
            self._queue.admit(entry, monotonic())
            self._start_jobs()

    def _wait_for_turn(self, entry: Entry) -> None:
        while not _has_gone(entry):
            with self._changed:
                if entry in self._queue.running:
                    return
                if entry not in self._queue.waiting:
                    raise SandboxBusyError("The sandbox's queue is full.")
                if not self._changed.wait_for(lambda: entry not in self._queue.waiting, _SENDER_CHECK_SECONDS):
                    # A job stops looking long as time passes, with nothing else to mark the moment.
                    self._start_jobs()
        raise SandboxBusyError("The job's sender has gone.")

    def _may_go_on(self, entry: Entry, usage: Usage) -> bool:
        # A quick job is finished for a sender who has gone, so that they find its verdict when they come back.
        is_abandoned = entry.is_long and _has_gone(entry)
        with self._changed:
            self._queue.note_usage(entry, usage, now := monotonic())
            return not (is_abandoned or self._queue.must_give_way(entry, now))

    def _start_jobs(self) -> None:
        while self._queue.start_next(monotonic()):
            pass
        self._changed.notify_all()


def _has_gone(entry: Entry) -> bool:
    return entry.sender is not None and entry.sender.has_gone()
