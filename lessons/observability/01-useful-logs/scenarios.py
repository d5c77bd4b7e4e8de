import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from academy.grading.case import Case


def require_lines(case: Case, parcels: list[str], outcome: str, level: str, seconds: float) -> None:
    case.expect(not case.output.strip(), "printed")
    lines: list[dict[str, Any]] = []
    for text in case.log.splitlines():
        with suppress(ValueError):
            if isinstance(line := json.loads(text), dict) and line.get("event") == "track":
                lines.append(line)
    case.expect(len(lines) == len(parcels), "count", wanted=len(parcels), count=len(lines))
    for line, parcel in zip(lines, parcels, strict=True):
        for name, wanted in {"parcel": parcel, "outcome": outcome, "level": level}.items():
            got = line.get(name)
            case.expect(got == wanted, "member", name=name, wanted=json.dumps(wanted), got=json.dumps(got))
        ms, wanted_ms = line.get("ms"), round(seconds * 1000)
        is_close = isinstance(ms, int | float) and abs(ms - wanted_ms) < 200
        case.expect(is_close, "duration", wanted=wanted_ms, got=json.dumps(ms))


def found(case: Case) -> Iterator[None]:
    parcel, place = case.word("P-100"), case.word("Lisbon")
    seconds = case.each(1.5, [0.5, 3.5])
    case.seed({"carrier.places": {parcel: place}, "carrier.delay": seconds})
    reply = case.call("track", {"parcel": parcel})
    yield
    reply.require("success").require_match("body", place)
    require_lines(case, [parcel], "found", "INFO", seconds)


def not_found(case: Case) -> Iterator[None]:
    parcel = case.each("P-999", ['P-1"\n{"event": "track"}', " ñ 100%s ", "P-" + "1234567890" * 30])
    case.seed({"carrier.delay": 1.5})
    reply = case.call("track", {"parcel": parcel})
    yield
    reply.require("tool_error").require_mention("No parcel has that number.")
    require_lines(case, [parcel], "not_found", "INFO", 1.5)


def carrier_down(case: Case) -> Iterator[None]:
    case.seed({"carrier.trouble": case.each("503", ["unreachable", "slow"]), "carrier.delay": 2.5})
    reply = case.call("track", {"parcel": "P-100"})
    yield
    reply.require("tool_error").require_mention("The carrier is not answering. Try again later.")
    require_lines(case, ["P-100"], "carrier_down", "ERROR", 2.5)


def overlapping(case: Case) -> Iterator[None]:
    case.seed({"carrier.delay": 3})
    replies = [case.call("track", {"parcel": "P-100"}), case.call("track", {"parcel": "P-200"}, wait=1)]
    yield
    for reply in replies:
        reply.require("success")
    require_lines(case, ["P-100", "P-200"], "found", "INFO", 3)
