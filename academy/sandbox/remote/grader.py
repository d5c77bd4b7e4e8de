"""The grader's side: it takes jobs from the queue and runs them in its own sandboxes. It never sees a verdict."""

import logging
import secrets
import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from redis import RedisError

from academy.sandbox.errors import JobStoppedError, SandboxUnavailableError
from academy.sandbox.executor import Executor
from academy.sandbox.limits import Usage
from academy.sandbox.remote.broker import JOB, RENEWAL_SECONDS, Broker, Outcome, Progress
from academy.sandbox.runtime import Runtime

logger = logging.getLogger(__name__)


class Grader:
    def __init__(self, url: str, runtime: Runtime, executor: Executor, size: int) -> None:
        self._executor, self._size = executor, size
        self._name = secrets.token_hex(8)
        self._broker = Broker(url, runtime, self._run)
        self._stopped = threading.Event()

    def announce(self) -> None:
        """Raises RedisError if Redis cannot be reached."""
        self._broker.announce(self._name, self._size)

    def serve(self) -> None:
        """Take jobs until the process is signalled. On SIGTERM, those that have begun are finished first."""
        threading.Thread(target=self._keep_announcing, name="grader-announce", daemon=True).start()
        try:
            options = {"periodic": False, "max_delay": RENEWAL_SECONDS, "graceful_signal": "TERM"}
            self._broker.huey.create_consumer(workers=self._size, **options).run()
        finally:
            self._stopped.set()

    def _keep_announcing(self) -> None:
        while not self._stopped.wait(RENEWAL_SECONDS):
            if self._executor.healthy():
                with suppress(RedisError):  # Huey logs the outage.
                    self.announce()

    def _run(self, key: str, job: object) -> dict[str, Any]:
        latest = Usage()

        def supervise(usage: Usage) -> bool:
            nonlocal latest
            latest = usage
            try:
                self._broker.report(key, Progress(self._name, usage))
                return self._broker.is_wanted(key)
            except RedisError:
                # An error here would end the thread that enforces the job's limits.
                return False

        try:
            if not supervise(latest):
                raise JobStoppedError
            transcripts = self._executor.execute(JOB.validate_python(job), supervise)
        except JobStoppedError:
            return asdict(Outcome(latest, error="The web node stopped waiting for the job."))
        except SandboxUnavailableError as error:
            logger.error("The sandbox is unavailable: %s", error)
            return asdict(Outcome(latest, error=str(error)))
        return asdict(Outcome(latest, transcripts))
