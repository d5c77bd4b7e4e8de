from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.readings import Reply, State

NAMES = ["lights", "sound", "curtain", "smoke"]


def _show(case: Case) -> tuple[list[str], list[list[str]]]:
    names = case.random.sample(NAMES, case.each(3, [2, 4, 3])) if case.hidden else NAMES[:3]
    words = ("dim", "overture", "rise", "spotlight")
    return names, [[names[index % len(names)], case.word(word)] for index, word in enumerate(words)]


def _run(case: Case, names: list[str], cues: list[list[str]]) -> tuple[Reply, State]:
    reply = case.invoke("run_show", {name: {"$ref": f"theatre.{name}"} for name in names}, cues)
    return reply, case.probe("theatre.events")


def _require_events(case: Case, events: State, opened: list[str], cues: list[list[str]]) -> None:
    wanted = [f"open {name}" for name in opened] + [f"run {name} {cue}" for name, cue in cues]
    wanted += [f"close {name}" for name in reversed(opened)]
    case.expect(events.value == wanted, "events", found=", ".join(events.value) or "-", wanted=", ".join(wanted))


def whole_show(case: Case) -> Iterator[None]:
    names, cues = _show(case)
    # The variants repeat a cue, leave servers without one, and have none at all.
    cues = case.each(cues, [[*cues, cues[0]], cues[1:2], []])
    remark = f" ({case.word('done')})" if case.hidden else ""
    case.seed({"theatre.remark": remark})
    reply, events = _run(case, names, cues)
    yield
    reply.require("returned").require_match("value", [f"{name}: {cue}{remark}" for name, cue in cues])
    _require_events(case, events, names, cues)


def jammed(case: Case) -> Iterator[None]:
    names, cues = _show(case)
    at = case.each(2, [0, 3, 1])
    case.seed({"theatre.jammed": [cues[at][1]]})
    reply, events = _run(case, names, cues)
    yield
    case.expect("is jammed" not in reply.text or reply.outcome != "raised", "escaped")
    reply.require("returned").require_match("value", [f"{name}: {cue}" for name, cue in cues[:at]])
    _require_events(case, events, names, cues[: at + 1])


def unplugged(case: Case) -> Iterator[None]:
    names, cues = _show(case)
    at = case.each(2, [0, 1, len(names) - 1])
    case.seed({"theatre.unplugged": [names[at]]})
    reply, events = _run(case, names, cues)
    yield
    _require_events(case, events, names[:at], [])
    reply.require("raised")
