"""One turn of a playground session. No process outlives a turn, so each replays the lines sent before it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from academy.grading.faults import fault_in, stopping_fault
from academy.grading.jsonish import as_object, parse
from academy.grading.verdict import Exchange, Fault
from academy.grading.wire import exchanges, request_line
from academy.learn.playground.listings import LISTINGS, Listed, listed_in
from academy.sandbox.jobs import Job, Plan, Send
from academy.sandbox.transcripts import Event, Transcript

MAX_HISTORY = 50
MAX_LINE_CHARACTERS = 16_000
_MOST_CHARACTERS_SHOWN = 16_000
_MOST_EXCHANGES_SHOWN = 100


@dataclass(frozen=True)
class Session:
    source: str
    history: tuple[str, ...] = ()
    # The same on every turn, so that a replay draws the same ids and reads the same clock.
    entropy: int = 0
    epoch: float = 0
    support: Mapping[str, str] = field(default_factory=dict)
    seed: Mapping[str, object] = field(default_factory=dict)

    @property
    def is_legacy(self) -> bool:
        """Whether it opened with the handshake, after which the server refuses requests that carry a version."""
        for line in self.history:
            message = as_object(parse(line))
            if message.get("method") == "initialize":
                return True
            if "_meta" in as_object(message.get("params")):
                return False
        return False


@dataclass(frozen=True)
class Turn:
    """What is new in a turn."""

    exchanges: tuple[Exchange, ...] = ()
    output: str = ""
    log: str = ""
    fault: Fault | None = None
    # Whether the server lived through it. A line that killed it is left out of the history.
    alive: bool = False
    # The file ran to its end and made no server, as a script does.
    script: bool = False
    listed: tuple[Listed, ...] = ()


def job_for(session: Session, line: str | None) -> Job:
    """With no line, the turn starts the server and lists what it offers. Those requests are not history."""
    listings = [request_line(method, id=method) for method in LISTINGS]
    lines = listings if line is None else [*session.history, line]
    plan = Plan("playground", tuple(map(Send, lines)), session.seed, entropy=session.entropy, epoch=session.epoch)
    return Job(session.source, (plan,), support=session.support)


def read_turn(session: Session, line: str | None, transcript: Transcript) -> Turn:
    step = len(session.history)
    events = transcript.events if line is None else tuple(event for event in transcript.events if event.step == step)
    stopped = stopping_fault(transcript, session.source)
    script = stopped is not None and stopped.code == "no_server"
    fault = stopped or fault_in(Transcript(transcript.plan_id, events, "finished"))
    new = exchanges(events)[:_MOST_EXCHANGES_SHOWN]
    return Turn(
        exchanges=new,
        output=_text_of(events, "output"),
        log=_text_of(events, "log"),
        fault=None if script else fault,
        alive=stopped is None,
        script=script,
        listed=listed_in(new) if line is None else (),
    )


def _text_of(events: tuple[Event, ...], kind: str) -> str:
    text = "".join(event.text for event in events if event.kind == kind)
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else f"{text[:_MOST_CHARACTERS_SHOWN]}…"
