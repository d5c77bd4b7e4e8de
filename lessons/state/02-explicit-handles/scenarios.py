from collections.abc import Iterator
from itertools import zip_longest

from academy.grading.case import Case


def random(case: Case) -> Iterator[None]:
    replies = [case.call("start_booking", {"film": "Metropolis"}) for _ in range(3)]
    refused = case.call("start_booking", {"film": "Casablanca"})
    stored = case.probe("cinema.bookings")
    case.seed({"cinema.bookings": {}})
    again = case.call("start_booking", {"film": "Metropolis"})
    yield
    for reply in [*replies, again]:
        reply.require("success").require_match("body", {"booking_id": {"$type": "string"}})
    handles = [reply.body["booking_id"] for reply in replies]
    for handle in handles:
        case.expect(len(handle) >= 16, "short", handle=handle)
    # Three random handles all but never agree in so many places, and three from a counter or a clock always do.
    differences = sum(len(set(letters)) > 1 for letters in zip_longest(*handles))
    case.expect(differences >= 8 and len(set(handles)) == 3, "alike", first=handles[0], second=handles[1])
    case.expect(again.body["booking_id"] not in handles, "repeats", handle=again.body["booking_id"])
    refused.require("tool_error")
    case.expect(isinstance(stored.value, dict) and set(stored.value) == set(handles), "stored")
