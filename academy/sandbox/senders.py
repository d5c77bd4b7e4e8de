"""Who a job is for. A request names its sender once, as it does its language, and every job that it sends is theirs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Sender:
    learner: str
    # Their network address, which a whole class may share.
    address: str = ""
    # Whether nobody is waiting for the result any more. It is asked often, from any thread, and must not block.
    has_gone: Callable[[], bool] = bool


_find_sender: ContextVar[Callable[[], Sender | None]] = ContextVar("find_sender", default=lambda: None)


@contextmanager
def sending_as(find_sender: Callable[[], Sender | None]) -> Iterator[None]:
    """`find_sender` is called as each job is sent, since most requests send none, and some make a guest first."""
    token = _find_sender.set(find_sender)
    try:
        yield
    finally:
        _find_sender.reset(token)


def current_sender() -> Sender | None:
    return _find_sender.get()()
