from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.readings import Reply


def _observe(case: Case, frames: int) -> tuple[Reply, str, int]:
    target, booking = case.word("Vega"), case.number(1, 2, 900)
    case.seed({"dome.next_booking": booking})
    return case.call("observe", {"target": target, "frames": frames}), target, booking


def clear_then_cloudy(case: Case) -> Iterator[None]:
    frames = case.number(2, 1, 5)
    case.seed({"dome.clear_frames": frames + 1, "dome.release_seconds": case.each(1, [1.8])})
    clear, target, booking = _observe(case, frames)
    cloudy = case.call("observe", {"target": target, "frames": 3})
    case.pause(20)
    released, taken = case.probe("dome.released"), case.probe("dome.taken")
    yield
    clear.require("success").require_mention(target, frames)
    cloudy.require("tool_error")
    case.expect(any(word in cloudy.text.lower() for word in ("cloud", "nub")), "no-clouds")
    released.require([booking, booking + 1])
    taken.require([target] * (frames + 1))


def two_observers(case: Case) -> Iterator[None]:
    booking = case.number(1, 2, 900)
    case.seed({"dome.next_booking": booking})
    replies = [case.call("observe", {"target": "Vega", "frames": frames}, wait=0) for frames in (1, 3)]
    case.pause(20)
    released = case.probe("dome.released")
    yield
    for reply in replies:
        reply.require("success")
    released.require({"$unordered": [booking, booking + 1]})


def _cancel(case: Case, *, frames: int, after: float, finished: int) -> Iterator[None]:
    reply, target, booking = _observe(case, frames)
    case.notify("notifications/cancelled", {"requestId": reply.id}, wait=after)
    case.pause(25)
    reserved, released, taken = case.probe("dome.reserved"), case.probe("dome.released"), case.probe("dome.taken")
    yield
    case.expect(not reserved.value, "still-reserved")
    case.expect(len(taken.value) <= finished, "kept-working", finished=finished, taken=len(taken.value))
    taken.require([target] * finished)
    released.require([booking])
    reply.require("no_reply")


def cancelled(case: Case) -> Iterator[None]:
    finished = case.each(1, [0, 4])
    yield from _cancel(case, frames=6, after=2 + 2 * finished, finished=finished)


def cancelled_at_the_end(case: Case) -> Iterator[None]:
    frames = case.number(2, 1, 5)
    yield from _cancel(case, frames=frames, after=1.5 + 2 * frames, finished=frames)


def release_hangs(case: Case) -> Iterator[None]:
    frames = case.number(1, 1, 4)
    cloudy = case.each(False, [False, True])
    case.seed({"dome.release_seconds": case.number(15, 4, 15), "dome.clear_frames": frames - 1 if cloudy else frames})
    reply, target, _ = _observe(case, frames)
    yield
    if cloudy:
        reply.require("tool_error")
    else:
        reply.require("success").require_mention(target, frames)
    case.expect(reply.seconds <= 3.5 + 2 * frames, "waited-too-long", seconds=round(reply.seconds - 1 - 2 * frames, 1))
