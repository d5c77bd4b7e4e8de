"""An event loop on the virtual clock. Where a real loop would block, this one moves the clock."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import host, missing

# A task that spins on `sleep(0)` keeps the loop from ever being idle.
_BUSY_TURNS_BEFORE_IDLE = 500
_BUSY_TURN_SECONDS = 0.05


class DeadlockError(RuntimeError):
    pass


@dataclass
class _Wait:
    future: asyncio.Future[None]
    deadline: float
    until: Callable[[], bool] | None
    busy_turns: int = 0


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self) -> None:
        super().__init__()
        self._selector = self
        self._wait: _Wait | None = None
        # What would run in a thread. It runs between the loop's turns, outside any task.
        self.thread_work: deque[Callable[[], None]] = deque()

    async def settle(self, seconds: float, until: Callable[[], bool] | None = None) -> None:
        """Wait for `seconds`. With `until`, stop as soon as the loop is idle and it holds, or never will."""
        self._wait = _Wait(self.create_future(), self.time() + seconds, until)
        await self._wait.future

    def select(self, timeout: float | None) -> None:
        if host.stopped:
            raise host.PlanStopped
        if self.thread_work:
            self.thread_work.popleft()()
        elif self._wait and not self._wait.future.done():
            self._consider(self._wait, timeout)
        elif timeout is None:
            raise DeadlockError("Every task is waiting for something that can never happen.")
        elif timeout:
            host.advance(timeout)

    def _consider(self, wait: _Wait, timeout: float | None) -> None:
        wait.busy_turns = wait.busy_turns + 1 if timeout == 0 else 0
        if timeout == 0 and wait.busy_turns < _BUSY_TURNS_BEFORE_IDLE:
            return
        remaining = max(0, wait.deadline - self.time())
        if wait.until and (timeout is None or wait.until()):
            wait.future.set_result(None)
        elif timeout is None or timeout >= remaining:
            host.advance(remaining)
            wait.future.set_result(None)
        elif timeout:
            host.advance(timeout)
        elif wait.busy_turns % _BUSY_TURNS_BEFORE_IDLE == 0 or self._scheduled:  # type: ignore[attr-defined]
            # Something spins while something else sleeps: let the sleeper wake within the plan's CPU time.
            host.advance(min(remaining, _BUSY_TURN_SECONDS))

    def _process_events(self, events: None) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    def add_signal_handler(self, *args: Any) -> None:  # type: ignore[override]
        """No signal ever arrives."""

    def remove_signal_handler(self, sig: int) -> bool:
        return False

    getaddrinfo = create_connection = create_server = missing.refusal("network")
    subprocess_exec = subprocess_shell = missing.refusal("process")


def running_loop() -> VirtualLoop:
    loop = asyncio.get_running_loop()
    assert isinstance(loop, VirtualLoop)
    return loop


@contextmanager
def outside_the_loop() -> Iterator[None]:
    """Hide the running loop and task, if there are any, so that the block may run a loop of its own."""
    loop = asyncio._get_running_loop()
    task = loop and asyncio.current_task()
    if loop and task:
        asyncio._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if loop and task:
            asyncio._enter_task(loop, task)
