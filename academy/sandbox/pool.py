"""A scheduler whose sandboxes are on this machine."""

from academy.sandbox.executor import LocalExecutor
from academy.sandbox.limits import DEFAULT_LIMITS, Limits
from academy.sandbox.runtime import Runtime
from academy.sandbox.scheduler import Scheduler

DEFAULT_SIZE = 2
DEFAULT_QUEUE_LENGTH = 64


class Pool(Scheduler):
    executor: LocalExecutor

    def __init__(
        self,
        runtime: Runtime,
        size: int = DEFAULT_SIZE,
        queue_length: int = DEFAULT_QUEUE_LENGTH,
        *,
        limits: Limits = DEFAULT_LIMITS,
        fork: bool = True,
    ) -> None:
        if size < 1 or queue_length < 0:
            raise ValueError("A pool needs a size of at least 1 and a queue length of at least 0.")
        super().__init__(LocalExecutor(runtime, size, limits=limits, fork=fork), size, queue_length)
