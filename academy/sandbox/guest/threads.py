"""Stands in for worker threads, in which the SDK runs every `def` handler.

A thread's work is done in one go, with no running loop in sight. The time that it slept is then taken back off the
clock and waited out on the loop, so other requests and deadlines see what they would see beside a real thread.
"""

import asyncio
import contextvars
import sqlite3
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import anyio
import anyio.from_thread
from anyio._backends._asyncio import AsyncIOBackend

from . import host
from .loop import VirtualLoop, running_loop

# Less than this is only the cost of reading the clock.
_SHORTEST_SLEEP = 0.0005


@dataclass
class _Thread:
    loop: VirtualLoop
    # The clock is never set back past a moment that the loop has seen.
    in_step_at: float


_current: _Thread | None = None


def _start(loop: VirtualLoop, function: Callable[[], Any]) -> asyncio.Future[tuple[Any, BaseException | None]]:
    outcome: asyncio.Future[tuple[Any, BaseException | None]] = loop.create_future()

    def deliver(result: tuple[Any, BaseException | None]) -> None:
        if not outcome.done():
            outcome.set_result(result)

    def work() -> None:
        global _current
        outer, _current = _current, (thread := _Thread(loop, time.monotonic()))
        asyncio._set_running_loop(None)
        result: tuple[Any, BaseException | None]
        try:
            result = (function(), None)
        except BaseException as error:
            result = (None, error)
        finally:
            asyncio._set_running_loop(loop)
            _current = outer
        if (slept := time.monotonic() - thread.in_step_at) > _SHORTEST_SLEEP:
            host.advance(-slept)
            loop.call_later(slept, deliver, result)
        else:
            deliver(result)

    loop.thread_work.append(work)
    return outcome


async def _result_of(outcome: Awaitable[tuple[Any, BaseException | None]]) -> Any:
    value, error = await outcome
    if error is not None:
        raise error
    return value


async def _run_in_worker(
    function: Callable[..., Any], args: tuple[Any, ...], abandon_on_cancel: bool = False, limiter: Any = None
) -> Any:
    await AsyncIOBackend.checkpoint()
    async with limiter or AsyncIOBackend.current_default_thread_limiter():
        with anyio.CancelScope(shield=not abandon_on_cancel):
            return await _result_of(_start(running_loop(), partial(contextvars.copy_context().run, function, *args)))


def _run_in_executor(loop: VirtualLoop, executor: object, function: Callable[..., Any], *args: Any) -> Any:
    return loop.create_task(_result_of(_start(loop, partial(function, *args))))


def _run_from_thread(function: Callable[..., Awaitable[Any]], *args: Any, token: object = None) -> Any:
    """Turn the loop from inside the thread's work until the coroutine has finished."""
    global _current
    if (thread := _current) is None:
        raise anyio.NoEventLoopError("Not running inside an AnyIO worker thread, and no event loop token was provided")

    async def call() -> Any:
        return await function(*args)

    _current = None
    asyncio._set_running_loop(thread.loop)
    try:
        task = thread.loop.create_task(call())
        while not task.done():
            thread.loop._run_once()  # type: ignore[attr-defined]
        return task.result()
    finally:
        asyncio._set_running_loop(None)
        _current, thread.in_step_at = thread, time.monotonic()


def _run_sync_from_thread(function: Callable[..., Any], *args: Any, token: object = None) -> Any:
    async def call() -> Any:
        return function(*args)

    return _run_from_thread(call)


class _Connection(sqlite3.Connection):
    """Refuses to cross between the loop and a worker, so that code which fails on CPython does not pass here."""

    made_in_worker = False

    def __getattribute__(self, name: str) -> Any:
        uses_database = name.startswith("execute") or name in ("cursor", "commit", "rollback", "close")
        if uses_database and self.made_in_worker != (_current is not None):
            raise sqlite3.ProgrammingError("SQLite objects created in a thread can only be used in that same thread.")
        return super().__getattribute__(name)


def _connect(connect: Callable[..., sqlite3.Connection], *args: Any, **options: Any) -> sqlite3.Connection:
    if not options.get("check_same_thread", True) or "factory" in options:
        return connect(*args, **options)
    connection = connect(*args, **options, factory=_Connection)
    vars(connection)["made_in_worker"] = _current is not None
    return connection


def _sleep(seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    host.advance(seconds)


def install() -> None:
    replacements: list[tuple[object, str, object]] = [
        (AsyncIOBackend, "run_sync_in_worker_thread", staticmethod(_run_in_worker)),
        (VirtualLoop, "run_in_executor", _run_in_executor),
        (anyio.from_thread, "run", _run_from_thread),
        (anyio.from_thread, "run_sync", _run_sync_from_thread),
        (anyio.from_thread, "check_cancelled", lambda: None),
        (sqlite3, "connect", partial(_connect, sqlite3.connect)),
        (time, "sleep", _sleep),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)
