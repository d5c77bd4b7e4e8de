"""What happened in a sandbox. Learners' code can forge events, so each is validated and none is trusted."""

from dataclasses import dataclass
from typing import Literal

EventKind = Literal[
    "sent",  # A line from client to server.
    "received",  # A line from server to client.
    "output",  # What the code printed.
    "log",  # The server's log.
    "error",  # An exception, as "Name: message". Unless it is `fatal`, the SDK caught it and went on.
    "limit",  # The code needed something that the sandbox lacks: "threads", "network", "process" or "input".
    "probe",  # A Probe's value, as JSON.
    "returned",  # An Invoke's result, as JSON.
    "raised",  # An Invoke's exception, as "Name: message".
    "test",  # One pytest result, as JSON: {"name", "outcome", "message"}.
]

Ending = Literal[
    "finished",
    "no_server",  # The file ran to its end, but made no server.
    "time",
    "memory",
    "output",
    "crashed",
    "not_run",  # The process was killed during an earlier plan.
]


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    text: str = ""
    # Virtual seconds since the plan began.
    at: float = 0
    # The index of the latest step that had begun, or None while the file was loading.
    step: int | None = None
    # The innermost line of the learner's own file, for "error", "raised" and "limit".
    line: int | None = None
    fatal: bool = False


@dataclass(frozen=True)
class Transcript:
    plan_id: str
    events: tuple[Event, ...]
    ending: Ending
