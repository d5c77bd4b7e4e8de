"""The web node's side: it decides whose turn it is, sends the job to the graders, and sends it again if one dies."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from huey.exceptions import HueyException, ResultTimeout
from redis import RedisError

from academy.sandbox.errors import JobStoppedError, SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.limits import DEFAULT_LIMITS, Supervisor, unsupervised
from academy.sandbox.remote.broker import OUTCOME, RENEWAL_SECONDS, Broker, Outcome
from academy.sandbox.runtime import Runtime
from academy.sandbox.scheduler import Scheduler
from academy.sandbox.transcripts import Transcript

logger = logging.getLogger(__name__)

_TRIES = 3
_POLL_SECONDS = 0.1
# A job that nobody has begun by then was probably taken by a grader in the instant that it died.
_START_SECONDS = 20
# A grader runs a job twice if its first sandbox hangs.
_LONGEST_SECONDS = _START_SECONDS + 2 * DEFAULT_LIMITS.wall_seconds


class RemotePool(Scheduler):
    """Has as many jobs out as the graders have sandboxes, so that the rest wait here, where the queue is fair."""

    def __init__(self, url: str, runtime: Runtime, size: int, queue_length: int) -> None:
        executor = RemoteExecutor(Broker(url, runtime))
        super().__init__(executor, size, queue_length)
        executor.watch_graders(self.resize)


class RemoteExecutor:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._graders: dict[str, int] = {}
        self._closed = threading.Event()

    def watch_graders(self, resize: Callable[[int], None]) -> None:
        def count() -> None:
            try:
                self._graders = self._broker.graders()
            except (RedisError, ValueError):
                self._graders = {}
            if self._graders:
                resize(sum(self._graders.values()))

        def keep_counting() -> None:
            while not self._closed.wait(RENEWAL_SECONDS):
                count()
            self._broker.close()

        count()
        threading.Thread(target=keep_counting, name="graders-watch", daemon=True).start()

    def execute(self, job: Job, supervisor: Supervisor = unsupervised) -> tuple[Transcript, ...]:
        problem = ""
        for _ in range(_TRIES):
            try:
                return self._try(job, supervisor)
            except (SandboxUnavailableError, HueyException, RedisError, ValueError) as error:
                problem = str(error)
                logger.warning("A job did not come back from the graders: %s", problem)
        raise SandboxUnavailableError(problem)

    def healthy(self) -> bool:
        return bool(self._graders) and not self._closed.is_set()

    def wait_until_warm(self, timeout: float = 60) -> bool:
        """Graders warm themselves up, and a web node does not wait for one to appear."""
        return self.healthy()

    def close(self) -> None:
        self._closed.set()

    def _try(self, job: Job, supervisor: Supervisor) -> tuple[Transcript, ...]:
        # Each try has its own key, so a late reply to an earlier one is never read.
        key = secrets.token_hex(16)
        try:
            outcome = self._send_and_wait(key, job, supervisor)
        finally:
            with suppress(RedisError):
                self._broker.withdraw(key)
        supervisor(outcome.usage)
        if [transcript.plan_id for transcript in outcome.transcripts] != [plan.id for plan in job.plans]:
            raise SandboxUnavailableError(outcome.error or "A grader answered for another job.")
        return outcome.transcripts

    def _send_and_wait(self, key: str, job: Job, supervisor: Supervisor) -> Outcome:
        if not self._broker.graders():
            raise SandboxUnavailableError("No `academy grader` of this release is connected to ACADEMY_GRADER_URL.")
        self._broker.want(key)
        result, sent = self._broker.send(key, job.as_json()), monotonic()
        while True:
            with suppress(ResultTimeout):
                return OUTCOME.validate_python(result.get(blocking=True, timeout=_POLL_SECONDS))
            self._broker.want(key)
            progress, graders = self._broker.progress(key), self._broker.graders()
            if not graders or (progress and progress.grader not in graders):
                raise SandboxUnavailableError("The job's grader has gone.")
            if monotonic() - sent > (_LONGEST_SECONDS if progress else _START_SECONDS):
                raise SandboxUnavailableError("No grader finished the job in time.")
            if progress and not supervisor(progress.usage):
                raise JobStoppedError
