from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.readings import Reply, State

NAMES = ("weir", "mill", "ford", "lock", "quay", "dam", "bend")


def _river(case: Case, delays: list[float], *, offline: int | None = None) -> dict[str, float | None]:
    names = [case.word(name) for name in NAMES[: len(delays)]]
    levels = {
        name: None if index == offline else case.number(index / 2, 0, 9, decimals=2) for index, name in enumerate(names)
    }
    case.seed({"gauges.levels": levels, "gauges.delays": dict(zip(names, delays, strict=True))})
    return levels


def _require(reply: Reply, levels: dict[str, float | None], *, within: float) -> None:
    reply.require("success").require_within(within + 0.5)
    found = {name: level for name, level in levels.items() if level is not None}
    missing = [name for name in levels if name not in found]
    reply.require_match("body", {"levels": {"$exactly": found}, "missing": {"$unordered": missing}})


def _require_limit(case: Case, most: State) -> None:
    case.expect(most.value <= 3, "too-many", count=most.value)


def three_at_a_time(case: Case) -> Iterator[None]:
    # One slow station beside five quick ones: fixed batches of three would leave connections idle.
    levels = _river(case, [3, 1, 1, 1, 1, 1])
    reply = case.call("read_levels", {"stations": list(levels)})
    most, asked = case.probe("gauges.most_connections"), case.probe("gauges.asked")
    empty = case.call("read_levels", {"stations": []})
    yield
    _require_limit(case, most)
    _require(reply, levels, within=3)
    case.expect(sorted(asked.value) == sorted(levels), "not-once")
    _require(empty, {}, within=0)


def two_calls(case: Case) -> Iterator[None]:
    levels = _river(case, [2] * 6)
    halves = [dict(list(levels.items())[start : start + 3]) for start in (0, 3)]
    replies = [case.call("read_levels", {"stations": list(half)}, wait=0) for half in halves]
    most = case.probe("gauges.most_connections")
    yield
    _require_limit(case, most)
    for reply, half in zip(replies, halves, strict=True):
        _require(reply, half, within=4)


def one_offline(case: Case) -> Iterator[None]:
    offline = case.each(1, [0, 2])
    levels = _river(case, [1 if index == offline else 2 for index in range(3)], offline=offline)
    reply = case.call("read_levels", {"stations": list(levels)})
    asked = case.probe("gauges.asked")
    yield
    _require(reply, levels, within=2)
    case.expect(sorted(asked.value) == sorted(levels), "not-once")


def out_of_time(case: Case) -> Iterator[None]:
    stuck = case.number(20, 8, 20)
    levels = _river(case, [case.each(4, [4.7]), stuck, stuck, stuck, 1])
    first, *slow, last = levels
    reply = case.call("read_levels", {"stations": [first, *slow]})
    case.pause(5.5)
    left_open = case.probe("gauges.connections")
    after = case.call("read_levels", {"stations": [last]})
    none = case.call("read_levels", {"stations": slow})
    yield
    _require(reply, {first: levels[first], **dict.fromkeys(slow)}, within=5)
    case.expect(left_open.value == 0, "left-running", count=left_open.value)
    _require(after, {last: levels[last]}, within=1)
    _require(none, dict.fromkeys(slow), within=5)
