from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from academy.grading.case import Case

READ_ONLY = {"readOnlyHint": True}
IDEMPOTENT = {"readOnlyHint": False, "idempotentHint": True}
# From the start of one attempt to the start of the next: its 2 seconds, and then the pause.
GAPS = (3, 4)
# A fraction of a second either way is no mistake, and leaves room for jitter.
SLACK = 0.6


def _calling(case: Case, name: str, hints: dict[str, bool] | None, script: list[Any]) -> Iterator[None]:
    """The script has a turn for each call that ought to be made."""
    name, answer, arguments = case.word(name), case.word("Bed 3: 61%"), {"bed": case.number(3, 1, 40)}
    tools = {case.word("list_beds"): READ_ONLY, name: hints, case.word("sow"): None}
    case.seed({"greenhouse.annotations": tools, "greenhouse.script": script, "greenhouse.answer": answer})
    reply = case.invoke("call_safely", {"$client": "greenhouse.server"}, name, arguments)
    probe = case.probe("greenhouse.calls")
    yield
    calls, last = probe.value, script[-1]
    if last != "protocol_error" or not calls:
        reply.require("returned")
    case.expect(len(calls) == len(script), "attempts", name=name, found=len(calls), wanted=len(script))
    for call in calls:
        case.expect((call["name"], call["arguments"]) == (name, arguments), "same-call")
    for number, ((before, after), gap) in enumerate(zip(pairwise(calls), GAPS, strict=False), 2):
        found = round(after["at"] - before["at"], 1)
        case.expect(abs(found - gap) <= SLACK, "timing", number=number, found=found, wanted=gap)
    if last == "protocol_error":
        case.expect(reply.outcome == "raised" and answer in reply.text, "swallowed")
    elif last == "tool_error" or last < 2:
        reply.require_match("value", {"content": [{"text": answer}], "isError": last == "tool_error"})
    else:
        case.expect(reply.value is None, "not-none")
        reply.require_within(calls[-1]["at"] - calls[0]["at"] + 2 + SLACK)


def _late(case: Case) -> float:
    return case.each(30, [2.3])


def recovers(case: Case) -> Iterator[None]:
    script = [_late(case) for _ in range(case.each(1, [2]))] + [case.each(0.5, [1.8])]
    name, hints = case.each(("read_humidity", READ_ONLY), [("set_vent", IDEMPOTENT)])
    yield from _calling(case, name, hints, script)


def unsafe(case: Case) -> Iterator[None]:
    hints = case.each(None, [{"readOnlyHint": False, "idempotentHint": False}, {"destructiveHint": False}])
    yield from _calling(case, "add_fertiliser", hints, [_late(case)])


def on_time(case: Case) -> Iterator[None]:
    yield from _calling(case, "add_fertiliser", None, [1.8])


def gives_up(case: Case) -> Iterator[None]:
    yield from _calling(
        case,
        "set_vent",
        case.each(IDEMPOTENT, [{**READ_ONLY, "idempotentHint": False}]),
        [_late(case) for _ in range(3)],
    )


def refused(case: Case) -> Iterator[None]:
    yield from _calling(case, "read_humidity", READ_ONLY, case.each(["protocol_error"], [[9, "protocol_error"]]))


def tool_error(case: Case) -> Iterator[None]:
    yield from _calling(case, "read_humidity", READ_ONLY, ["tool_error"])
