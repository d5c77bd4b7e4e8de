from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from academy.grading.case import Case
from academy.grading.readings import Reply


def _scan(case: Case, counts: dict[str, int], *, token: bool = True) -> Reply:
    case.seed({"archive.page_counts": {**counts, "unwanted": 7}})
    meta = {"progressToken": case.word("job-1")} if token else {}
    return case.request("tools/call", {"name": "scan_boxes", "arguments": {"boxes": list(counts)}, "_meta": meta})


def _pages(counts: dict[str, int]) -> list[str]:
    return [f"{box}/{number}" for box, count in counts.items() for number in range(1, count + 1)]


def _reports(case: Case, total: int) -> list[Any]:
    """The values reported, without the optional opening zero."""
    notes = [note.get("params", {}) for note in case.notifications if note["method"] == "notifications/progress"]
    values = [note.get("progress") or 0 for note in notes]
    for before, after in pairwise(values):
        case.expect(after > before, "not-rising", before=before, after=after)
    for note in notes:
        case.expect(note.get("total") == total, "wrong-total", total=total)
    case.expect(len(notes) <= 25, "flood", count=len(notes))
    return [value for value in values if value != 0]


def _require_each(case: Case, done: int, total: int) -> None:
    values = _reports(case, total)
    found = ", ".join(f"{value:g}" for value in values)
    case.expect(values == list(range(1, done + 1)), "not-each-page", done=done, found=f"[{found}]")


def several_boxes(case: Case) -> Iterator[None]:
    counts = {case.word("letters"): case.number(3, 2, 10), "empty": 0, "deeds": case.number(2, 2, 10)}
    reply, scanned = _scan(case, counts), case.probe("archive.scanned")
    yield
    total = sum(counts.values())
    reply.require("success").require_mention(total)
    scanned.require(_pages(counts))
    _require_each(case, total, total)


def jam(case: Case) -> Iterator[None]:
    first, jammed = case.number(3, 2, 8), case.number(2, 1, 5)
    case.seed({"archive.jams_on": f"deeds/{jammed}"})
    reply = _scan(case, {"letters": first, "deeds": 6})
    yield
    reply.require("tool_error")
    _require_each(case, first + jammed - 1, first + 6)


def large_job(case: Case) -> Iterator[None]:
    total = case.pick(103, [37, 53, 59, 79, 127])
    reply = _scan(case, {"letters": 20, "deeds": total - 20})
    yield
    reply.require("success").require_mention(total)
    values = [0, *_reports(case, total)]
    case.expect(values[-1] == total, "not-full", last=values[-1], total=total)
    for before, after in pairwise(values):
        case.expect(after - before <= total / 5, "long-silence", before=before, after=after)


def nothing_to_report(case: Case) -> Iterator[None]:
    count = case.number(3, 2, 9)
    unasked, empty = _scan(case, {"letters": count}, token=False), _scan(case, {"empty": 0})
    yield
    unasked.require("success").require_mention(count)
    empty.require("success").require_mention(0)
