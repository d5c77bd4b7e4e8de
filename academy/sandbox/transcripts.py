"""What happened in a sandbox. Learners' code can forge events, so each is validated and none is trusted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from academy.sandbox.jobs import Job
from academy.sandbox.limits import DEFAULT_LIMITS, Limits

EventKind = Literal[
    "sent",  # A line from client to server.
    "received",  # A line from server to client.
    "output",  # What the code printed.
    "log",  # The server's log.
    "error",  # An exception, as "Name: message". Unless it is `fatal`, the SDK caught it and went on.
    # The code needed something that the sandbox lacks: "threads", "network", "process" or "input". Or its server was
    # out of reach, on "stdio" or another "port"; or it was reached in a way that skips its "authorization".
    "limit",
    "probe",  # A Probe's value, as JSON.
    "returned",  # An Invoke's result, as JSON.
    "raised",  # An Invoke's exception, as "Name: message".
    "test",  # One pytest result, as JSON: {"name", "outcome", "message"}.
    # The parts of an HTTP exchange, each as a JSON object in which "call" numbers the exchange.
    "http_request",  # "method", "url", "headers" as pairs, "body", and whether it is "outgoing" from the code.
    "http_response",  # "status" and "headers".
    "http_body",  # The "text" of one piece of the reply.
    "http_end",  # Its "ending": "complete", "hung_up" or "broken".
    "kept",  # A placeholder and its value, as a JSON pair.
    "span",  # A span that has ended, as JSON.
    "launch",  # The `StdioServerParameters` that the code launched, as JSON.
    "observed",  # An Observe step was reached.
    "place",  # Where the code was last seen. Only a plan that was stopped for time or output has one, at its end.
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
    # The innermost line of the learner's own file, for "error", "raised", "limit" and "place".
    line: int | None = None
    fatal: bool = False


@dataclass(frozen=True)
class Transcript:
    plan_id: str
    events: tuple[Event, ...]
    ending: Ending


_KINDS = get_args(EventKind)
_REPORTED_ENDINGS = tuple(ending for ending in get_args(Ending) if ending != "not_run")
_STREAMS = ("output", "log")
# Neither a NUL nor half of a surrogate pair can be stored in a database or sent in a page.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LARGEST_NUMBER = 10**12


class Recording:
    """Sorts a stream of raw events into one transcript for each plan, dropping whatever is malformed.

    Each plan's events lie between `{"kind": "begin"}` and `{"kind": "end", "text": <its ending>}`.
    """

    def __init__(self, job: Job, limits: Limits = DEFAULT_LIMITS) -> None:
        self._plans = job.plans
        self._limits = limits
        self._ended: list[Transcript] = []
        self._events: list[Event] | None = None
        self._place: Event | None = None
        self._plan_text = self._job_text = self._plan_events = 0
        self._overflowed = False

    @property
    def plans_begun(self) -> int:
        return len(self._ended) + (self._events is not None)

    @property
    def is_over(self) -> bool:
        return self._overflowed or len(self._ended) == len(self._plans)

    def add(self, raw: object) -> None:
        if self.is_over or not isinstance(raw, dict):
            return
        if self._events is None:
            if raw.get("kind") == "begin":
                self._events, self._plan_text, self._plan_events = [], 0, 0
        elif raw.get("kind") == "end":
            if raw.get("text") in _REPORTED_ENDINGS:
                self._end(raw["text"])
        elif event := _parse_event(raw, steps=len(self._plans[len(self._ended)].steps)):
            self._append(self._events, event)

    def finish(self, interruption: Ending = "crashed") -> tuple[Transcript, ...]:
        """Give the plan that was still running, if any, the ending `interruption`."""
        if self._events is not None:
            self._end(interruption)
        return (*self._ended, *(Transcript(plan.id, (), "not_run") for plan in self._plans[len(self._ended) :]))

    def _append(self, events: list[Event], event: Event) -> None:
        self._plan_text += len(event.text)
        self._job_text += len(event.text)
        self._plan_events += 1
        limits = self._limits
        if (
            self._plan_text > limits.plan_text
            or self._job_text > limits.job_text
            or self._plan_events > limits.plan_events
        ):
            # The engine stops at the same caps, so this stream is not the engine's. Read no more of it.
            self._overflowed = True
            self._end("output")
        elif event.kind == "place":
            self._place = event
        elif events and _continues(events[-1], event):
            events[-1] = replace(events[-1], text=events[-1].text + event.text)
        else:
            events.append(event)

    def _end(self, ending: Ending) -> None:
        place = [self._place] if self._place and ending in ("time", "output") else []
        self._ended.append(Transcript(self._plans[len(self._ended)].id, (*(self._events or ()), *place), ending))
        self._events = self._place = None


def parse_transcripts(job: Job, raw_events: Iterable[object]) -> tuple[Transcript, ...]:
    """Validate the events that a browser's worker produced for `job`."""
    recording = Recording(job)
    for raw in raw_events:
        recording.add(raw)
    return recording.finish()


def _parse_event(raw: dict[object, object], *, steps: int) -> Event | None:
    kind, text, at = raw.get("kind"), raw.get("text", ""), raw.get("at", 0)
    if kind not in _KINDS or not isinstance(text, str):
        return None
    return Event(
        kind=cast(EventKind, kind),
        text=_UNSTORABLE.sub("\ufffd", text),
        at=float(at) if isinstance(at, int | float) and 0 <= at < _LARGEST_NUMBER else 0,
        step=_integer_in(raw.get("step"), range(steps)),
        line=_integer_in(raw.get("line"), range(1, 1_000_000)),
        fatal=raw.get("fatal") is True,
    )


def _integer_in(value: object, allowed: range) -> int | None:
    return value if type(value) is int and value in allowed else None


def _continues(earlier: Event, later: Event) -> bool:
    """Whether two events are pieces of one stretch of printing."""
    return (
        later.kind in _STREAMS
        and (earlier.kind, earlier.step) == (later.kind, later.step)
        and (later.at - earlier.at < 0.01)
    )
