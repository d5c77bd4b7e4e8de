"""A scenario written as steps in scenarios.toml, turned into the same kind of script as a Python one."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, get_args

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.content.text import Text
from academy.grading.case import WAIT, Case, Script
from academy.grading.jsonish import as_object, is_number, leaves
from academy.grading.messages import PLACEHOLDER, UnmetError, fill, join, say
from academy.grading.options import OPTIONS, needs_http
from academy.grading.patterns import unknown_operators
from academy.grading.readings import Reply, State, Wanted
from academy.grading.tables import Table
from academy.grading.values import draw, substitute

Judge = Callable[[], object]

SCENARIO_KEYS = ("values", "seed", "files", "environment", "hosts", *OPTIONS)

# Each key that holds a pattern for a part of the reply, and that part. The status comes first: it explains the rest.
_HTTP_PARTS = {"status": "status", "reply_headers": "headers", "events": "events"}
_PARTS = _HTTP_PARTS | {
    part: part for part in ("text", "body", "structured", "result", "error", "tools", "value", "question")
}
_PATTERNS = (*_PARTS, "equals", "matches", "items", "sizes")
_ON_A_REPLY = ("expect", *_PARTS, "mentions", "omits", "within", "keep", "feedback")
_ON_A_REQUEST = ("wait", *OPTIONS, *_ON_A_REPLY)
_ON_A_STATE = ("equals", "matches", "wait", "feedback")
_ELICITATION: Mapping[str, Any] = {"elicitation": {"form": {}, "url": {}}}


def script_from(scenario: Table) -> Script:
    def script(case: Case) -> Iterator[None]:
        reader = _Reader(case, scenario)
        judges = list(reader.take_steps())
        if not any(judge for judge, _ in judges):
            raise ValueError(_("It checks nothing. Add a step that calls, invokes, probes or runs tests."))
        yield
        for judge, feedback in judges:
            try:
                if judge:
                    judge()
            except UnmetError as failure:
                failure.message = join(failure.message, fill(Text(**case.filled(dict(feedback))), reader.values))
                raise

    return script


class _Reader:
    """Lists one case's steps, and gives the function that will judge each."""

    def __init__(self, case: Case, scenario: Table) -> None:
        self.case = case
        self.values = draw(case, scenario.get("values", dict, {}))
        self._steps = [Table(step, f"step {n}") for n, step in enumerate(scenario.get("step", list), 1)]
        self._latest: Reply | None = None
        self._is_answered_next = False
        given = {key: substitute(scenario.get(key), self.values) for key in SCENARIO_KEYS[1:] if key in scenario}
        start = Table(given, scenario.name)
        case.seed(start.get("seed", dict, {}))
        for name, text in start.get("files", dict, {}).items():
            case.file(name, str(text))
        case.environment(start.get("environment", dict, {}))
        case.hosts(start.get("hosts", dict, {}))
        if any("answer" in step or step.members.get("expect") == "input_required" for step in self._steps):
            case.client(capabilities=_ELICITATION)
        case.client(**_options(start))

    def take_steps(self) -> Iterator[tuple[Judge | None, Text]]:
        for index, written in enumerate(self._steps):
            self._require_kept_earlier(written, self._steps[index:])
            step = Table(substitute(written.members, self.values), written.name)
            self._is_answered_next = "answer" in next(filter(_is_request, self._steps[index + 1 :]), ())
            actions = [name for name in _ACTIONS if name in step]
            if len(actions) != 1:
                raise ValueError(
                    worded("`{step}` needs exactly one of: {names}.", step=step.name, names=", ".join(_ACTIONS))
                )
            action, keys = _ACTIONS[actions[0]]
            step.allow(actions[0], *keys)
            if unknown := unknown_operators([step.members.get(key) for key in _PATTERNS]):
                raise ValueError(
                    worded(
                        "`{step}` uses an unknown pattern, `{unknown}`. See docs/exercises.md.",
                        step=step.name,
                        unknown=unknown[0],
                    )
                )
            with _naming(step):
                judge = action(self, step)
            yield judge, step.text("feedback", required=False)

    def _require_kept_earlier(self, step: Table, rest: list[Table]) -> None:
        later = {name for each in rest for name in as_object(each.members.get("keep"))}
        used = {name for leaf in leaves(step.members) for name in PLACEHOLDER.findall(str(leaf))}
        if early := sorted(used & later - self.values.keys()):
            raise ValueError(
                worded(
                    "`{step}` uses `{name}` before it is kept. Keep it in an earlier step.",
                    step=step.name,
                    name=early[0],
                )
            )

    def call(self, step: Table) -> Judge:
        arguments = step.get("arguments", dict, {})
        return self._judge(self.case.call(step.get("call", str), arguments, **_sending(step)), step)

    def request(self, step: Table) -> Judge:
        params = step.get("params", dict, {})
        return self._judge(self.case.request(step.get("request", str), params, **_sending(step)), step)

    def send(self, step: Table) -> Judge:
        return self._judge(self.case.send(step.get("send", str), **_sending(step)), step)

    def handshake(self, step: Table) -> Judge:
        return self._judge(self.case.handshake(**_options(step)), step)

    def notify(self, step: Table) -> Judge | None:
        reply = self.case.notify(step.get("notify", str), step.get("params", dict, {}), **_sending(step))
        return self._judge(reply, step, usually=None) if "status" in step else None

    def answer(self, step: Table) -> Judge:
        action = step.get("answer") if isinstance(step.get("answer"), dict) else step.get("answer", str)
        content = step.get("content", dict) if "content" in step else None
        asked, params = self._latest or Reply(""), step.get("params", dict, {})
        return self._judge(self.case.answer(asked, action, content, params=params, **_sending(step)), step)

    def http(self, step: Table) -> Judge:
        form = step.get("form", dict) if "form" in step else None
        body: dict[str, Any] = {"json": step.members.get("json"), "form": form, "content": step.get("content", str, "")}
        return self._judge(self.case.http(step.get("http", str), **body, **_sending(step)), step)

    def pages(self, step: Table) -> Judge:
        method, params, most = step.get("pages", str), step.get("params", dict, {}), step.get("most", int, 20)
        pages = self.case.pages(method, params, most=most, **_options(step))

        def judge() -> None:
            pages.require_end()
            for part in ("sizes", "items"):
                if part in step:
                    pages.require_match(part, step.get(part))

        return judge

    def invoke(self, step: Table) -> Judge:
        reply = self.case.invoke(step.get("invoke", str), *step.get("args", list, []), **step.get("kwargs", dict, {}))
        return self._judge(reply, step, usually="returned")

    def probe(self, step: Table) -> Judge:
        return _judge_state(self.case.probe(step.get("probe", str), wait=_wait(step)), step)

    def observe(self, step: Table) -> Judge:
        state = self.case.observe(step.get("observe", str), host=step.get("host", str, ""), wait=_wait(step))
        return _judge_state(state, step)

    def run_tests(self, step: Table) -> Judge:
        suite = self.case.run_tests(step.get("run_tests", str))
        return suite.require_pass if step.choice("expect", ("pass", "catch"), "pass") == "pass" else suite.require_catch

    def _judge(self, reply: Reply, step: Table, usually: Wanted | None = "success") -> Judge:
        if self.case.role not in (None, "http") and (key := next(filter(step.__contains__, _HTTP_PARTS), None)):
            raise ValueError(needs_http(key))
        if _is_request(step):
            self._latest = reply
        if self._is_answered_next and _is_request(step):
            usually = "input_required"
        elif step.members.get("status", 200) != 200 or "disconnect_after" in step:
            usually = None
        wanted = step.choice("expect", get_args(Wanted), "") if "expect" in step else usually
        mentioned, omitted = step.get("mentions", list, []), step.get("omits", list, [])
        limit = step.seconds("within", 86_400)
        kept = [self._keep(reply, name, rule) for name, rule in step.get("keep", dict, {}).items()]

        def judge() -> None:
            if "status" in step:
                reply.require_match("status", step.get("status"))
            (reply.require(wanted) if wanted else reply.require_no_traceback()).require_absence(*map(str, omitted))
            for key, part in _PARTS.items():
                if key in step:
                    reply.require_match(part, step.get(key))
            reply.require_mention(*(item if is_number(item) else str(item) for item in mentioned)).require_within(limit)
            reply.kept.require(" ".join(kept))

        def judge_saying_which() -> None:
            try:
                judge()
            except UnmetError as failure:
                repeats = sorted(self.case.steps_of(reply.call))
                if len(repeats) > 1 and failure.call == reply.call:
                    which = say("repeated-call", count=len(repeats), number=repeats.index(reply.step) + 1)
                    failure.message = join(failure.message, which)
                raise

        return judge_saying_which

    def _keep(self, reply: Reply, name: str, rule: Any) -> str:
        if name in self.values or not re.fullmatch(r"[a-z_][a-z0-9_]*", name):
            raise ValueError(
                worded(
                    "`keep.{name}` needs a name of its own, in lower-case letters, digits and underscores.", name=name
                )
            )
        table = Table({"from": rule} if isinstance(rule, str) else rule, f"keep.{name}")
        table.allow("from", "match")
        kept = self.values[name] = reply.keep(table.get("from", str), match=table.get("match", str, ""))
        return kept


def _is_request(step: Table) -> bool:
    """Whether the server may reply to it with a question."""
    return any(name in step for name in ("call", "request", "answer"))


def _judge_state(state: State, step: Table) -> Judge:
    if ("equals" in step) == ("matches" in step):
        raise ValueError(worded("`{step}` needs `equals` or `matches`. Give it one of them.", step=step.name))
    if "equals" in step:
        return lambda: state.require(step.get("equals"))
    return lambda: state.require_match(step.get("matches"))


def _wait(step: Table) -> float:
    return step.seconds("wait", WAIT)


def _options(table: Table) -> Any:
    return {name: table.get(name) for name in OPTIONS if name in table}


def _sending(step: Table) -> Any:
    return {"wait": _wait(step), **_options(step)}


@contextmanager
def _naming(step: Table) -> Iterator[None]:
    """The case's own complaints cannot say which step they are about."""
    try:
        yield
    except ValueError as error:
        if f"`{step.name}`" in str(error):
            raise
        raise ValueError(worded("In `{step}`: {cause}", step=step.name, cause=error.args[0])) from None


_ACTIONS: Mapping[str, tuple[Callable[[_Reader, Table], Judge | None], tuple[str, ...]]] = {
    "call": (_Reader.call, ("arguments", *_ON_A_REQUEST)),
    "request": (_Reader.request, ("params", *_ON_A_REQUEST)),
    "send": (_Reader.send, _ON_A_REQUEST),
    "invoke": (_Reader.invoke, ("args", "kwargs", *_ON_A_REPLY)),
    "notify": (_Reader.notify, ("params", "wait", "status", "feedback", *OPTIONS)),
    "answer": (_Reader.answer, ("content", "params", *_ON_A_REQUEST)),
    "http": (_Reader.http, ("json", "form", "content", *_ON_A_REQUEST)),
    "pages": (_Reader.pages, ("params", "most", "items", "sizes", "feedback", *OPTIONS)),
    "probe": (_Reader.probe, _ON_A_STATE),
    "observe": (_Reader.observe, ("host", *_ON_A_STATE)),
    "run_tests": (_Reader.run_tests, ("expect", "feedback")),
    "seed": (lambda reader, step: reader.case.seed(step.get("seed", dict)), ()),
    "pause": (lambda reader, step: reader.case.pause(step.seconds("pause", 0)), ()),
    "handshake": (_Reader.handshake, (*OPTIONS, *_ON_A_REPLY)),
}
