from collections.abc import Iterator

from academy.grading.case import Case

UNKNOWN = "bk_nobody-has-this-one"


def same_error(case: Case) -> Iterator[None]:
    handle = case.call("start_booking", {"film": "Metropolis"}).keep("body.booking_id")
    unknown = case.call("add_seat", {"booking_id": UNKNOWN, "seat": "A1"})
    case.seed({"cinema._user": "bo"})
    others = [case.call("add_seat", {"booking_id": handle, "seat": seat}) for seat in ("A1", "Z9")]
    case.seed({"cinema._user": "ada"})
    case.pause(601)
    others.append(case.call("add_seat", {"booking_id": handle, "seat": "A1"}))
    yield
    unknown.require("tool_error").require_mention("start_booking")
    # An error may repeat the handle that it was sent.
    first = unknown.text.replace(UNKNOWN, "…")
    for reply in others:
        second = reply.require("tool_error").text.replace(str(handle.value), "…")
        case.expect(first == second, "differ", first=first, second=second)
