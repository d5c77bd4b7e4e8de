"""One turn of a playground session. No process outlives a turn, so each replays the lines sent before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from academy.grading.faults import fault_in, stopping_fault
from academy.grading.jsonish import as_object, parse
from academy.grading.verdict import Exchange, Fault
from academy.grading.wire import exchanges, pair_up
from academy.learn.playground.listings import LISTINGS, Listed, listed_in
from academy.learn.playground.questions import Asking, asking_in
from academy.learn.playground.revisions import HANDSHAKE, is_modern, request_for
from academy.sandbox.guest.roles import Role
from academy.sandbox.jobs import Fetch, HttpOptions, Job, Plan, Send
from academy.sandbox.transcripts import Event, Transcript

MAX_HISTORY = 50
MAX_LINE_CHARACTERS = 16_000
_MOST_CHARACTERS_SHOWN = 16_000
_MOST_EXCHANGES_SHOWN = 100
_PLAIN_GET = re.compile(r"GET (/.*)")


@dataclass(frozen=True)
class Session:
    source: str
    history: tuple[str, ...] = ()
    # The same on every turn, so that a replay draws the same ids and reads the same clock.
    entropy: int = 0
    epoch: float = 0
    support: Mapping[str, str] = field(default_factory=dict)
    seed: Mapping[str, object] = field(default_factory=dict)
    role: Role = "server"
    # The server's environment, hosts and address. Its steps and seed are not used.
    surroundings: Plan = field(default_factory=lambda: Plan("playground"))
    # The token and headers of each request, if the server speaks HTTP.
    http: HttpOptions | None = None
    # Whether it was found to speak HTTP, so that a line such as `GET /health` is a plain request.
    over_http: bool = False
    # Whether the client opens with `initialize`, as it must for the revisions before 2026-07-28.
    handshake: bool = False

    @property
    def lines(self) -> tuple[str, ...]:
        """All that has been sent."""
        return (*HANDSHAKE, *self.history) if self.handshake else self.history

    @property
    def opening(self) -> dict[str, Any]:
        """The first request, which decides the revision for as long as the server runs. Empty until there is one."""
        return next(filter(_is_request, (as_object(parse(line)) for line in self.lines)), {})

    @property
    def is_legacy(self) -> bool:
        """Whether it opened with the handshake, after which the server refuses requests that carry a version."""
        return self.opening.get("method") == "initialize"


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
    # What the server wants from the user before it will answer.
    asking: Asking | None = None
    # The line began an old-style connection with no handshake, on which every later request would be refused.
    false_start: bool = False

    @property
    def kept(self) -> bool:
        """Whether its line joins the history."""
        return self.alive and not self.false_start

    @property
    def http_status(self) -> int | None:
        """Of the first request to the server, or None on stdio."""
        return next((each.http.status for each in self.exchanges if each.http and not each.http.outgoing), None)

    @property
    def needs_handshake(self) -> bool:
        """Whether the server tried to send a request of its own, which only the older revisions allow."""
        return any("no back-channel" in (exchange.received or "") for exchange in self.exchanges)


def job_for(session: Session, line: str | None) -> Job:
    """With no line, the turn starts the server and lists what it offers. Those requests are not history."""
    if line is None:
        methods = LISTINGS if session.handshake else (*LISTINGS, "server/discover")
        listings = (request_for(method, {}, id=method, legacy=session.handshake) for method in methods)
        lines = [*replace(session, history=()).lines, *listings]
    else:
        lines = [*session.lines, line]
    plan = replace(
        session.surroundings,
        steps=tuple(_step(session, each) for each in lines),
        seed=session.seed,
        entropy=session.entropy,
        epoch=session.epoch,
        replayed=0 if line is None else _first_new_step(session, line),
    )
    return Job(session.source, (plan,), session.role, session.support)


def read_turn(session: Session, line: str | None, transcript: Transcript) -> Turn:
    events = transcript.events
    if line is not None:
        first = _first_new_step(session, line)
        events = tuple(event for event in events if event.step is not None and event.step >= first)
    stopped = stopping_fault(transcript, session.source)
    script = stopped is not None and stopped.code == "no_server"
    fault = stopped or fault_in(Transcript(transcript.plan_id, events, "finished"), session.source)
    new = exchanges(events)[:_MOST_EXCHANGES_SHOWN]
    return Turn(
        exchanges=new,
        output=_text_of(events, "output"),
        log=_text_of(events, "log"),
        fault=None if script else fault,
        alive=stopped is None,
        script=script,
        listed=listed_in(new) if line is None else (),
        asking=asking_in(pair_up(events)) if line is not None and stopped is None else None,
        false_start=line is not None and _is_false_start(session, line, new),
    )


def _step(session: Session, line: str) -> Send | Fetch:
    if session.over_http and (plain := _PLAIN_GET.fullmatch(line)):
        return Fetch("GET", replace(session.http or HttpOptions(), path=plain[1]))
    return Send(line, http=session.http)


def _first_new_step(session: Session, line: str) -> int:
    """An answer to the server's own request lets an earlier call go on, so the turn is shown from that call."""
    messages = [as_object(parse(each)) for each in (*session.lines, line)]
    first = len(messages) - 1
    while first and session.is_legacy and "result" in messages[first]:
        first -= 1
    return first


def _is_request(message: Mapping[str, Any]) -> bool:
    return message.get("jsonrpc") == "2.0" and "method" in message and "id" in message


def _is_false_start(session: Session, line: str, new: tuple[Exchange, ...]) -> bool:
    message = as_object(parse(line))
    if session.opening or not _is_request(message):
        return False
    if message["method"] == "initialize":
        return not any(exchange.outcome == "success" for exchange in new)
    return not is_modern(message)


def _text_of(events: tuple[Event, ...], kind: str) -> str:
    text = "".join(event.text for event in events if event.kind == kind)
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else f"{text[:_MOST_CHARACTERS_SHOWN]}…"
