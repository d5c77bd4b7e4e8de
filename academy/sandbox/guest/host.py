"""The guest's three ways out: record an event, say which step has begun, and move the virtual clock."""

import signal
import sys
from collections.abc import Callable
from types import FrameType


class PlanStopped(KeyboardInterrupt):
    """The plan has used up its output. As a KeyboardInterrupt, it passes through `except Exception` and asyncio."""


def _ignore(*arguments: object) -> bool:
    return True


# The engine supplies these after each restore, since a snapshot cannot hold JavaScript functions.
_record: Callable[[str, str, int | None, bool], bool] = _ignore
_begin_step: Callable[[int], object] = _ignore
_advance: Callable[[float], object] = _ignore

_line_in: Callable[[FrameType], int | None] = _ignore

# A kill would lose batched prints, so batching starts only when there are too many to send one by one.
_UNBATCHED_WRITES = 400
_BATCH_CHARACTERS = 8192

_batch: list[str] = []
_batch_kind = ""
_batch_size = _writes = _replayed = 0
_is_replaying = False
stopped = False


def connect(
    record: Callable[[str, str, int | None, bool], bool] = _ignore,
    begin_step: Callable[[int], object] = _ignore,
    advance: Callable[[float], object] = _ignore,
) -> None:
    global _record, _begin_step, _advance
    _record, _begin_step, _advance = record, begin_step, advance


def begin_plan(line_in: Callable[[FrameType], int | None], *, replayed: int = 0) -> None:
    """`line_in` finds the learner's line in a stack. Of the first `replayed` steps, only a fatal error is recorded."""
    global stopped, _writes, _batch_size, _line_in, _replayed, _is_replaying
    _replayed, _is_replaying = replayed, False
    stopped, _writes, _batch_size, _line_in = False, 0, 0, line_in
    _batch.clear()
    signal.signal(signal.SIGPROF, lambda number, frame: _note_place(frame))


def _note_place(frame: FrameType | None) -> None:
    """Say where the learner's code is, in case it is stopped. This may interrupt `flush`, so it must not call it."""
    if frame and (line := _line_in(frame)):
        _record("place", "", line, False)


def begin_step(index: int) -> None:
    global _is_replaying
    flush()
    _is_replaying = index < _replayed
    _begin_step(index)


def advance(seconds: float) -> None:
    _advance(float(seconds))


def emit(kind: str, text: str, *, line: int | None = None, fatal: bool = False) -> None:
    global stopped
    if _is_replaying and not fatal:
        return
    flush()
    stopped = stopped or not _record(kind, text, line, fatal)


def write(kind: str, text: str) -> None:
    """Record printed text, as "output" or "log"."""
    global _batch_kind, _batch_size, _writes
    if _is_replaying:
        return
    if kind != _batch_kind:
        flush()
        _batch_kind = kind
    _batch.append(text)
    _batch_size += len(text)
    _writes += 1
    if _batch_size >= _BATCH_CHARACTERS:
        _note_place(sys._getframe())
        flush()
    elif _writes <= _UNBATCHED_WRITES:
        flush()
    if stopped:
        raise PlanStopped


def flush() -> None:
    global stopped, _batch_size
    if _batch:
        text = "".join(_batch)
        _batch.clear()
        _batch_size = 0
        stopped = stopped or not _record(_batch_kind, text, None, False)
