"""The API that a scenario is written against. See docs/exercises.md."""

import copy
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NoReturn, TypeVar

from academy.content.text import Text
from academy.grading.jsonish import as_object, parse
from academy.grading.messages import UnmetError, fill, unmet
from academy.grading.readings import Reply, State, Suite
from academy.grading.verdict import Exchange
from academy.grading.wire import LEGACY_REVISION, brief, call_text, message_line, pair_up, request_line, summarise
from academy.sandbox.jobs import Invoke, Pause, Plan, Probe, Seed, Send, Step
from academy.sandbox.transcripts import Transcript

T = TypeVar("T")
# A scenario lists its steps, yields once while they run, and then judges what came back.
Script = Callable[["Case"], Iterator[None]]
WAIT = 30.0


class Case:
    """One run of one scenario: the visible one, or a hidden variant."""

    def __init__(
        self, *, random: Random | None, messages: Mapping[str, Text], servers: Mapping[str, str], shared: dict[str, Any]
    ) -> None:
        self.hidden = random is not None
        self.random = random or Random(0)
        # One dict for a whole Check, for rules that compare scenarios. They are judged in order, visible first.
        self.shared = shared
        # Filled in once the steps have run.
        self.wire: list[Exchange] = []
        self.sent: list[dict[str, Any]] = []
        self.notifications: list[dict[str, Any]] = []
        self.output = self.log = ""
        self._messages, self._servers = messages, servers
        self._steps: list[Step] = []
        self._seed: dict[str, Any] = {}
        self._files: dict[str, str] = {}
        self._replies: dict[int, Reply] = {}
        self._states: dict[int, State] = {}
        self._suite: Suite | None = None
        self._legacy = False

    # Values

    def pick(self, visible: T, choices: Sequence[T]) -> T:
        return self.random.choice(choices) if self.hidden else visible

    def number(self, visible: float, low: float, high: float, *, decimals: int = 0) -> Any:
        if not self.hidden:
            return visible
        scale = 10**decimals
        drawn = self.random.randint(round(low * scale), round(high * scale))
        return drawn / scale if decimals else drawn

    def word(self, visible: str) -> str:
        """In a variant, eight letters that no program could have memorised or would write by chance."""
        return "".join(self.random.choices(string.ascii_lowercase, k=8)) if self.hidden else visible

    # Steps

    def seed(self, values: Mapping[str, Any]) -> None:
        values = copy.deepcopy(dict(values))
        if self._steps:
            self._steps.append(Seed(values))
        else:
            self._seed |= values

    def file(self, name: str, text: str) -> None:
        self._files[name] = text

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None, *, wait: float = WAIT) -> Reply:
        reply = self.request("tools/call", {"name": tool, "arguments": dict(arguments or {})}, wait=wait)
        reply.tool = tool
        return reply

    def request(self, method: str, params: Mapping[str, Any] | None = None, *, wait: float = WAIT) -> Reply:
        number = 1 + sum(reply.id is not None for reply in self._replies.values())
        if self._legacy:
            return self.send(message_line(id=number, method=method, params=params or {}), wait=wait)
        return self.send(request_line(method, params, id=number), wait=wait)

    def notify(self, method: str, params: Mapping[str, Any] | None = None, *, wait: float = WAIT) -> None:
        self.send(message_line(method=method, params=params or {}), wait=wait)

    def send(self, line: str, *, wait: float = WAIT) -> Reply:
        message = as_object(parse(line))
        reply = Reply(summarise(message) or brief(line))
        reply.id = message.get("id")
        return self._ask(Send(line, wait), reply)

    def handshake(self) -> Reply:
        """Open the connection as a client of the last revision with `initialize` does, and go on as one."""
        self._legacy = True
        client = {"name": "academy", "version": "1"}
        reply = self.request(
            "initialize", {"protocolVersion": LEGACY_REVISION, "capabilities": {}, "clientInfo": client}
        )
        self.notify("notifications/initialized")
        return reply

    def invoke(self, function: str, /, *args: Any, **kwargs: Any) -> Reply:
        step = Invoke(function, copy.deepcopy(args), copy.deepcopy(kwargs))
        return self._ask(step, Reply(call_text(function, args, kwargs)))

    def probe(self, name: str, *, wait: float = WAIT) -> State:
        latest = next(reversed(self._replies.values()), None)
        state = self._states[len(self._steps)] = State(name, after=latest.call if latest else "import")
        self._steps.append(Probe(name, wait))
        return state

    def pause(self, seconds: float) -> None:
        self._steps.append(Pause(seconds))

    def run_tests(self, server: str) -> Suite:
        if server not in self._servers:
            raise ValueError(f"There is no servers/{server}. There are: {', '.join(self._servers) or 'none'}.")
        self._files["server.py"] = self._servers[server]
        self._suite = Suite(self.shared.setdefault("untrusted tests", set()))
        return self._suite

    def _ask(self, step: Step, reply: Reply) -> Reply:
        self._replies[len(self._steps)] = reply
        self._steps.append(step)
        return reply

    # Judging

    def expect(self, condition: object, code: str, /, **values: Any) -> None:
        if not condition:
            self.fail(code, **values)

    def fail(self, code: str, /, **values: Any) -> NoReturn:
        """End the scenario with the message of that name from scenarios.toml."""
        raise UnmetError(code, fill(self._messages[code], values), values.get("call"))

    # For the grader

    def plan(self, plan_id: str) -> Plan:
        return Plan(plan_id, tuple(self._steps), self._seed, self._files)

    def read(self, transcript: Transcript) -> None:
        events = transcript.events
        self.output = "".join(event.text for event in events if event.kind == "output")
        self.log = "".join(event.text for event in events if event.kind == "log")
        pairs = pair_up(events)
        self.sent = [pair.request for pair in pairs if pair.sent]
        self.notifications = [pair.reply for pair in pairs if not pair.sent and "method" in pair.reply]
        self.wire = [pair.exchange() for pair in pairs]
        sends = {index for index, step in enumerate(self._steps) if isinstance(step, Send)}
        for pair in pairs:
            if pair.sent and pair.sent.step is not None and pair.sent.step in sends:
                self._replies[pair.sent.step].read_pair(pair)
        invoked = {index: reply for index, reply in self._replies.items() if index not in sends}
        began = 0.0
        for event in events:
            if event.kind == "probe" and event.step in self._states:
                self._states[event.step].event, began = event, event.at
            elif event.kind in ("returned", "raised") and event.step in invoked:
                invoked[event.step].read_result(event, began)
                began = event.at
        self.wire += [reply.exchange() for reply in invoked.values()]
        if self._suite:
            self._suite.read(events)
            self.wire = self._suite.exchanges()

    def steps_of(self, call: str | None) -> set[int]:
        return {index for index, reply in self._replies.items() if reply.call == call}

    def require_tools(self) -> None:
        """The SDK reports an unknown tool as a tool error, which must not pass for the error that a task asks for."""
        for reply in self._replies.values():
            if reply.tool and reply.text == f"Unknown tool: {reply.tool}":
                unmet("missing-tool", tool=reply.tool)
