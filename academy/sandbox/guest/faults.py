"""Describes exceptions, and finds the learner's own line in them."""

import linecache
import logging
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any

from . import host

APP = "/app"

_LONGEST_MESSAGE = 4000
_LONGEST_CHAIN = 10
_MOST_FRAMES = 10

_learner_file = ""
out_of_memory = False


def begin_plan(learner_file: str) -> None:
    global _learner_file, out_of_memory
    _learner_file, out_of_memory = learner_file, False


def describe(error: BaseException) -> str:
    try:
        message = error.msg if isinstance(error, SyntaxError) and error.msg else str(error)
    except Exception:
        message = "<exception str() failed>"
    return f"{type(error).__name__}: {message}"[:_LONGEST_MESSAGE] if message else type(error).__name__


def unwrap(error: BaseException) -> BaseException:
    """Task groups wrap even a lone exception in a group."""
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    return error


def line_of(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == _learner_file:
        return error.lineno
    return _own_line(reversed(list(traceback.walk_tb(error.__traceback__))))


def current_line(frame: FrameType) -> int | None:
    return _own_line(traceback.walk_stack(frame))


def report(error: BaseException, *, fatal: bool) -> None:
    """Record the exception that the learner would recognise, from inside the SDK's wrappers."""
    global out_of_memory
    chain = _causes(error)
    culprit = next((link for link in chain if line_of(link)), chain[-1])
    out_of_memory = out_of_memory or isinstance(culprit, MemoryError)
    line = line_of(culprit)
    if out_of_memory:
        traceback.clear_frames(culprit.__traceback__)
    host.emit("error", describe(culprit), line=line, fatal=fatal)


class MaskedErrors(logging.Handler):
    """The SDK hides a handler's exception from the client and logs it. The learner needs to see it."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            report(record.exc_info[1], fatal=False)


def format_for_log(formatter: logging.Formatter, exc_info: Any) -> str:
    """A traceback of the exercise's own frames. Quoting the SDK's would take longer than the rest of the plan."""
    if exc_info[1] is None:
        return "NoneType: None"
    separator = "\n\nThe above exception was the direct cause of the following exception:\n\n"
    return separator.join(_format_one(link) for link in reversed(_causes(exc_info[1])))


def _format_one(error: BaseException) -> str:
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    frames = [
        f'  File "{code.co_filename}", line {line}, in {code.co_name}\n'
        f"    {linecache.getline(code.co_filename, line or 0).strip()}\n"
        for code, line in [place for place in places if place[0].co_filename.startswith(f"{APP}/")][-_MOST_FRAMES:]
    ]
    return "".join(["Traceback (most recent call last):\n" if frames else "", *frames, describe(error)])


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and len(chain) < _LONGEST_CHAIN:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        chain.append(error)
        error = error.__cause__
    return chain


def _own_line(innermost_first: Iterable[tuple[FrameType, int]]) -> int | None:
    return next((line for frame, line in innermost_first if frame.f_code.co_filename == _learner_file), None)
