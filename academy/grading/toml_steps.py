"""A scenario written as steps in scenarios.toml, turned into the same kind of script as a Python one."""

from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from django.utils.translation import gettext_lazy as _

from academy.content.languages import worded
from academy.grading.case import WAIT, Case, Script
from academy.grading.jsonish import is_number
from academy.grading.messages import UnmetError, fill, join
from academy.grading.patterns import unknown_operators
from academy.grading.readings import Reply, Wanted
from academy.grading.tables import Table
from academy.grading.values import draw, substitute

Judge = Callable[[], object]
_PARTS = ("text", "body", "structured", "result", "error", "tools", "value")
_ON_A_REPLY = ("expect", *_PARTS, "mentions", "omits", "within", "feedback")


def script_from(scenario: Table) -> Script:
    def script(case: Case) -> Iterator[None]:
        values = draw(case, scenario.get("values", dict, {}))
        case.seed(substitute(scenario.get("seed", dict, {}), values))
        for name, text in substitute(scenario.get("files", dict, {}), values).items():
            case.file(name, str(text))
        steps = [Table(substitute(step, values), f"step {n}") for n, step in enumerate(scenario.get("step", list), 1)]
        judges = [(_take(case, step), step.text("feedback", required=False)) for step in steps]
        if not any(judge for judge, _ in judges):
            raise ValueError(_("It checks nothing. Add a step that calls, invokes, probes or runs tests."))
        yield
        for judge, feedback in judges:
            try:
                if judge:
                    judge()
            except UnmetError as failure:
                failure.message = join(failure.message, fill(feedback, values))
                raise

    return script


def _take(case: Case, step: Table) -> Judge | None:
    actions = [name for name in _ACTIONS if name in step]
    if len(actions) != 1:
        raise ValueError(worded("`{step}` needs exactly one of: {names}.", step=step.name, names=", ".join(_ACTIONS)))
    action, keys = _ACTIONS[actions[0]]
    step.allow(actions[0], *keys)
    if unknown := unknown_operators([step.members.get(key) for key in (*_PARTS, "equals")]):
        raise ValueError(
            worded(
                "`{step}` uses an unknown pattern, `{unknown}`. See docs/exercises.md.",
                step=step.name,
                unknown=unknown[0],
            )
        )
    return action(case, step)


def _call(case: Case, step: Table) -> Judge:
    return _judge(case.call(step.get("call", str), step.get("arguments", dict, {}), wait=_wait(step)), step)


def _request(case: Case, step: Table) -> Judge:
    return _judge(case.request(step.get("request", str), step.get("params", dict, {}), wait=_wait(step)), step)


def _send(case: Case, step: Table) -> Judge:
    return _judge(case.send(step.get("send", str), wait=_wait(step)), step)


def _invoke(case: Case, step: Table) -> Judge:
    reply = case.invoke(step.get("invoke", str), *step.get("args", list, []), **step.get("kwargs", dict, {}))
    return _judge(reply, step, usually="returned")


def _notify(case: Case, step: Table) -> None:
    case.notify(step.get("notify", str), step.get("params", dict, {}), wait=_wait(step))


def _probe(case: Case, step: Table) -> Judge:
    state, pattern = case.probe(step.get("probe", str), wait=_wait(step)), step.get("equals")
    return lambda: state.require(pattern)


def _run_tests(case: Case, step: Table) -> Judge:
    suite = case.run_tests(step.get("run_tests", str))
    return suite.require_pass if step.choice("expect", ("pass", "catch"), "pass") == "pass" else suite.require_catch


def _wait(step: Table) -> float:
    return step.seconds("wait", WAIT)


def _judge(reply: Reply, step: Table, usually: Wanted = "success") -> Judge:
    wanted = step.choice("expect", get_args(Wanted), usually)
    mentioned, omitted = step.get("mentions", list, []), step.get("omits", list, [])
    limit = step.seconds("within", 86_400)

    def judge() -> None:
        reply.require(wanted).require_absence(*map(str, omitted))
        for part in _PARTS:
            if part in step:
                reply.require_match(part, step.get(part))
        reply.require_mention(*(item if is_number(item) else str(item) for item in mentioned)).require_within(limit)

    return judge


_ACTIONS: Mapping[str, tuple[Callable[[Case, Table], Judge | None], tuple[str, ...]]] = {
    "call": (_call, ("arguments", "wait", *_ON_A_REPLY)),
    "request": (_request, ("params", "wait", *_ON_A_REPLY)),
    "send": (_send, ("wait", *_ON_A_REPLY)),
    "invoke": (_invoke, ("args", "kwargs", *_ON_A_REPLY)),
    "notify": (_notify, ("params", "wait")),
    "probe": (_probe, ("equals", "wait", "feedback")),
    "run_tests": (_run_tests, ("expect", "feedback")),
    "seed": (lambda case, step: case.seed(step.get("seed", dict)), ()),
    "pause": (lambda case, step: case.pause(step.seconds("pause", 0)), ()),
    "handshake": (lambda case, step: _judge(case.handshake(), step), _ON_A_REPLY),
}
