"""The API that a scenario is written against. See docs/exercises.md."""

import copy
import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NoReturn, TypeVar, Unpack

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.text import Text
from academy.grading.differences import listed, quoted
from academy.grading.jsonish import as_object, parse
from academy.grading.messages import UnmetError, fill, join, say, unmet
from academy.grading.observations import SUBJECTS
from academy.grading.options import Options, Setting, checked_hosts, http_options, merged
from academy.grading.readings import Pages, Reply, State, Suite
from academy.grading.steps import Steps
from academy.grading.verdict import Exchange
from academy.grading.wire import LEGACY_REVISION, brief, call_text, message_line, request_line, summarise
from academy.sandbox.jobs import Answer, Fetch, HttpOptions, Invoke, Observe, Pause, Plan, Probe, Seed, Send
from academy.sandbox.transcripts import Transcript

T = TypeVar("T")
# A scenario lists its steps, yields once while they run, and then judges what came back.
Script = Callable[["Case"], Iterator[None]]
WAIT = 30.0
ACTIONS = ("accept", "decline", "cancel")

_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_REQUEST_LINE = re.compile(r"([A-Z]+) +(/.*)")


class Case:
    """One run of one scenario: the visible one, or a hidden variant."""

    def __init__(
        self,
        *,
        random: Random | None,
        messages: Mapping[str, Text],
        servers: Mapping[str, str],
        shared: dict[str, Any],
        setting: Setting | None = None,
        variant: int = 0,
    ) -> None:
        self.hidden = random is not None
        self.random = random or Random(0)
        # Which of the scenario's hidden variants this is, and how many its lists of cases call for.
        self._variant = variant
        self.variants_needed = 0
        # One dict for a whole Check, for rules that compare scenarios. They are judged in order, visible first.
        self.shared = shared
        # Filled in once the steps have run.
        self.wire: list[Exchange] = []
        self.sent: list[dict[str, Any]] = []
        self.notifications: list[dict[str, Any]] = []
        self.output = self.log = ""
        self._messages, self._servers = messages, servers
        self._setting = setting or Setting()
        self.role = self._setting.role
        self._steps = Steps(self.role)
        self._seed: dict[str, Any] = {}
        self._files: dict[str, str] = {}
        self._environment: dict[str, str] = {}
        self._hosts = dict(self._setting.hosts)
        self._options: Options = {}
        # What each request was made from, so that it can be made again with an answer.
        self._requests: dict[Reply, tuple[str, dict[str, Any], Options]] = {}
        self._suite: Suite | None = None
        self._legacy = False
        self._made_up: list[str] = []

    # Values

    def pick(self, visible: T, choices: Sequence[T]) -> T:
        return self.random.choice(choices) if self.hidden else visible

    def each(self, visible: T, cases: Sequence[T]) -> T:
        """One case for each hidden variant, so that every Check tries them all."""
        if not cases:
            raise ValueError(_("`each` is empty. List the cases that every Check must try."))
        self.variants_needed = max(self.variants_needed, len(cases))
        return cases[self._variant % len(cases)] if self.hidden else visible

    def number(self, visible: float, low: float, high: float, *, decimals: int = 0) -> Any:
        if not self.hidden:
            return visible
        scale = 10**decimals
        drawn = self.random.randint(round(low * scale), round(high * scale))
        return drawn / scale if decimals else drawn

    def word(self, visible: str) -> str:
        """In a variant, eight letters that no program could have memorised or would write by chance."""
        if not self.hidden:
            return visible
        drawn = "".join(self.random.choices(string.ascii_lowercase, k=8))
        self._made_up.append(drawn)
        return drawn

    # What the program starts with

    def seed(self, values: Mapping[str, Any]) -> None:
        values = copy.deepcopy(dict(values))
        if self._steps.listed:
            self._steps.add(Seed(values))
        else:
            self._seed |= values

    def file(self, name: str, text: str) -> None:
        self._files[name] = text

    def environment(self, variables: Mapping[str, Any]) -> None:
        self._environment |= {name: str(value) for name, value in variables.items()}

    def hosts(self, targets: Mapping[str, str]) -> None:
        """Have each host answered by an object of a support module, in this scenario."""
        self._hosts |= checked_hosts(targets, [*self._setting.support, *self._files])

    # Steps

    def client(self, **options: Unpack[Options]) -> None:
        """Set the options of all later requests, such as `capabilities` or `token`."""
        self._options = merged(self._options, options, self._setting)

    def call(
        self, tool: str, arguments: Mapping[str, Any] | None = None, *, wait: float = WAIT, **options: Unpack[Options]
    ) -> Reply:
        reply = self.request("tools/call", {"name": tool, "arguments": dict(arguments or {})}, wait=wait, **options)
        reply.tool = tool
        return reply

    def request(
        self, method: str, params: Mapping[str, Any] | None = None, *, wait: float = WAIT, **options: Unpack[Options]
    ) -> Reply:
        return self._request(method, dict(params or {}), merged(self._options, options, self._setting), wait)

    def notify(
        self, method: str, params: Mapping[str, Any] | None = None, *, wait: float = WAIT, **options: Unpack[Options]
    ) -> Reply:
        return self.send(message_line(method=method, params=params or {}), wait=wait, **options)

    def send(self, line: str, *, wait: float = WAIT, **options: Unpack[Options]) -> Reply:
        return self._send(line, merged(self._options, options, self._setting), wait)

    def handshake(self, **options: Unpack[Options]) -> Reply:
        """Open the connection as a client of the last revision with `initialize` does, and go on as one."""
        self._legacy = True
        capabilities = merged(self._options, options, self._setting).get("capabilities") or {}
        hello = {"protocolVersion": LEGACY_REVISION, "capabilities": capabilities}
        reply = self.request("initialize", hello | {"clientInfo": {"name": "academy", "version": "1"}}, **options)
        self.notify("notifications/initialized", **options)
        return reply

    def answer(
        self,
        asked: Reply,
        action: str | Mapping[str, Any] = "accept",
        content: Mapping[str, Any] | None = None,
        *,
        params: Mapping[str, Any] | None = None,
        wait: float = WAIT,
        **options: Unpack[Options],
    ) -> Reply:
        """Answer what the server asked in that reply, and get its next one. `params` are laid over the request's."""
        if asked not in self._requests:
            raise ValueError(_("Only a `call`, a `request` or an `answer` can be answered. Put one before this step."))
        if isinstance(action, str) and action not in ACTIONS:
            raise ValueError(
                worded(
                    "An answer cannot be `{action}`. Use: {names}, or a table for a whole result.",
                    action=action,
                    names=", ".join(ACTIONS),
                )
            )
        response = {"action": action} if isinstance(action, str) else dict(action)
        answer = Answer(asked.step, copy.deepcopy(response | ({} if content is None else {"content": dict(content)})))
        method, original, earlier = self._requests[asked]
        asked.may_ask, given = True, merged(earlier, options, self._setting)
        if self._legacy:
            reply = self._steps.add_with_reply(Send("", wait, http=self._http(given), answer=answer), Reply(asked.call))
        else:
            reply = self._request(method, original | dict(params or {}), given, wait, answer)
        reply.may_ask, self._requests[reply] = True, self._requests[asked]
        return reply

    def pages(
        self, method: str, params: Mapping[str, Any] | None = None, *, most: int = 20, **options: Unpack[Options]
    ) -> Pages:
        """Make a list request again with each `nextCursor`, until there is none or `most` pages have come."""
        if not 1 <= most <= 100:
            raise ValueError(_("`most` must be from 1 to 100."))
        replies = [self.request(method, params, **options)]
        while len(replies) < most:
            cursor = replies[-1].keep("result.nextCursor")
            replies.append(self.request(method, {**(params or {}), "cursor": cursor}, **options))
        return Pages(replies)

    def http(
        self,
        line: str,
        *,
        json: Any = None,
        form: Mapping[str, Any] | None = None,
        content: str = "",
        wait: float = WAIT,
        **options: Unpack[Options],
    ) -> Reply:
        """Make a plain request, such as `GET /health`. It has none of MCP's headers."""
        if not (parts := _REQUEST_LINE.fullmatch(line)):
            raise ValueError(
                worded("`{line}` is not a request. Write a method and a path, such as `GET /health`.", line=line)
            )
        if (json is not None) + (form is not None) + bool(content) > 1:
            raise ValueError(_("A request has one body. Keep one of `json`, `form` and `content`."))
        http = replace(self._http(merged(self._options, options, self._setting)) or HttpOptions(), path=parts[2])
        step = Fetch(parts[1], http, content, copy.deepcopy(json), copy.deepcopy(form), wait)
        return self._steps.add_with_reply(step, Reply(brief(line)))

    def invoke(self, function: str, /, *args: Any, **kwargs: Any) -> Reply:
        step = Invoke(function, copy.deepcopy(args), copy.deepcopy(kwargs))
        return self._steps.add_with_reply(step, Reply(call_text(function, args, kwargs)))

    def probe(self, name: str, *, wait: float = WAIT) -> State:
        return self._steps.add_with_state(Probe(name, wait), name)

    def observe(self, subject: str, *, host: str = "", wait: float = WAIT) -> State:
        """What the program has done so far: its `upstream` requests, to one `host` or all, its `spans`, and so on."""
        if subject not in SUBJECTS:
            raise ValueError(
                worded("`{subject}` cannot be observed. Use: {names}.", subject=subject, names=", ".join(SUBJECTS))
            )
        if host and (subject != "upstream" or host not in {name.partition(":")[0] for name in self._hosts}):
            raise ValueError(
                worded(
                    "`host` narrows `upstream` to one of the exercise's hosts: {names}.", names=", ".join(self._hosts)
                )
            )
        return self._steps.add_with_state(Observe(subject, wait), subject, host)

    def pause(self, seconds: float) -> None:
        self._steps.add(Pause(seconds))

    def run_tests(self, server: str) -> Suite:
        if server not in self._servers:
            raise ValueError(
                worded(
                    "There is no servers/{name}. There are: {names}.",
                    name=server,
                    names=", ".join(self._servers) or "none",
                )
            )
        self._files["server.py"] = self._servers[server]
        self._suite = Suite(self.shared.setdefault("untrusted tests", set()))
        return self._suite

    def _request(
        self, method: str, params: dict[str, Any], options: Options, wait: float, answer: Answer | None = None
    ) -> Reply:
        number = 1 + sum(reply.id is not None for reply in self._steps.replies.values())
        capabilities = options.get("capabilities")
        meta = {_CAPABILITIES_KEY: capabilities} if capabilities and not self._legacy else {}
        meta |= {**options.get("meta", {}), **as_object(params.get("_meta"))}
        sent = params | {"_meta": meta} if meta else params
        line = (
            message_line(id=number, method=method, params=sent)
            if self._legacy
            else request_line(method, sent, id=number)
        )
        reply = self._send(line, options, wait, answer)
        self._requests[reply] = (method, copy.deepcopy(params), options)
        return reply

    def _send(self, line: str, options: Options, wait: float, answer: Answer | None = None) -> Reply:
        message = as_object(parse(line))
        reply = Reply(summarise(message) or brief(line))
        reply.id, reply.may_ask = message.get("id"), options.get("capabilities") is not None
        return self._steps.add_with_reply(Send(line, wait, http=self._http(options), answer=answer), reply)

    def _http(self, options: Options) -> HttpOptions | None:
        if isinstance(options.get("token"), Mapping) and not self._hosts:
            raise ValueError(_("A `token` of claims is signed by an issuer. Name an `Issuer` under `[hosts]`."))
        return http_options(options)

    # Judging

    def expect(self, condition: object, code: str, /, **values: Any) -> None:
        if not condition:
            self.fail(code, **values)

    def fail(self, code: str, /, **values: Any) -> NoReturn:
        """End the scenario with the message of that name from scenarios.toml."""
        raise UnmetError(code, fill(self._messages[code], self.filled(values)), values.get("call"))

    def filled(self, value: Any) -> Any:
        """After the `yield`: that value, with each kept value in place of what stood for it."""
        return self._steps.kept.fill(value)

    # For the grader

    def plan(self, plan_id: str) -> Plan:
        return Plan(
            plan_id,
            tuple(self._steps.listed),
            self._seed,
            self._files,
            environment=self._environment,
            hosts=self._hosts,
            url=self._setting.url,
            kept=self._steps.kept.wanted,
        )

    def read(self, transcript: Transcript) -> None:
        events = transcript.events
        observed = self._steps.observations(events)
        self.output, self.log = observed.output, observed.log
        self.sent, self.notifications = observed.sent, observed.notifications
        self.wire = self._steps.read(events, observed.pairs)
        if self._suite:
            self._suite.read(events)
            self.wire = self._suite.exchanges()

    def explained(self, message: Text) -> Text:
        """The message, with a note on any word in it that this variant made up."""
        words = [quoted(word) for word in self._made_up if word in message.en]
        code = "made-up-word" if len(words) == 1 else "made-up-words"
        return join(message, say(code, words=listed(words))) if words else message

    def steps_of(self, call: str | None) -> set[int]:
        return {index for index, reply in self._steps.replies.items() if reply.call == call}

    def require_tools(self) -> None:
        """The SDK reports an unknown tool as a tool error, which must not pass for the error that a task asks for."""
        for reply in self._steps.replies.values():
            if reply.tool and reply.text == f"Unknown tool: {reply.tool}":
                unmet("missing-tool", tool=reply.tool)
