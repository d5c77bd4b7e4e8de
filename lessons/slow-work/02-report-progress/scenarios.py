from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from academy.grading.case import Case
from academy.grading.readings import Reply


def _scan(case: Case, counts: dict[str, int], *, token: str | None, times: int = 1) -> Reply:
    case.seed({"archive.page_counts": {**counts, "unwanted": 7}})
    meta = {"progressToken": token} if token else {}
    arguments = {"boxes": list(counts) * times}
    return case.request("tools/call", {"name": "scan_boxes", "arguments": arguments, "_meta": meta})


def _pages(counts: dict[str, int]) -> list[str]:
    return [f"{box}/{number}" for box, count in counts.items() for number in range(1, count + 1)]


def _reports(case: Case, token: str, total: int) -> list[Any]:
    """The values reported, without the optional opening zero."""
    notes = [note.get("params", {}) for note in case.notifications if note["method"] == "notifications/progress"]
    notes = [note for note in notes if note.get("progressToken") == token]
    values = [note.get("progress") or 0 for note in notes]
    for before, after in pairwise(values):
        case.expect(after > before, "not-rising", before=before, after=after)
    for note in notes:
        case.expect(note.get("total") == total, "wrong-total", total=total)
    case.expect(len(notes) <= 25, "flood", count=len(notes), total=total)
    return [value for value in values if value != 0]


def _require_each(case: Case, token: str, done: int, total: int) -> None:
    values = _reports(case, token, total)
    found = ", ".join(f"{value:g}" for value in values)
    case.expect(values == list(range(1, done + 1)), "not-each-page", done=done, found=f"[{found}]")


def several_boxes(case: Case) -> Iterator[None]:
    # The variants sit on the limit of what is reported page by page, and one names each box twice.
    token, first, total, times = case.word("job-1"), case.number(3, 2, 8), case.each(5, [20]), case.each(1, [1, 2])
    counts = {case.word("letters"): first, "empty": 0, "deeds": total // times - first}
    reply, scanned = _scan(case, counts, token=token, times=times), case.probe("archive.scanned")
    yield
    reply.require("success").require_mention(total)
    scanned.require(_pages(counts) * times)
    _require_each(case, token, total, total)


def jam(case: Case) -> Iterator[None]:
    token, first, jammed = case.word("job-1"), case.number(3, 2, 8), case.each(2, [1, 6])
    case.seed({"archive.jams_on": f"deeds/{jammed}"})
    reply = _scan(case, {"letters": first, "deeds": 6}, token=token)
    yield
    reply.require("tool_error").require_mention(f"deeds/{jammed}")
    _require_each(case, token, first + jammed - 1, first + 6)


def large_job(case: Case) -> Iterator[None]:
    # No fixed step suits both sizes, and a step that is rounded down floods on the smaller.
    totals = {case.word("job-1"): case.each(37, [21, 26, 31]), case.word("job-2"): case.each(211, [100, 51, 227])}
    replies = {token: _scan(case, {"letters": 20, "deeds": total - 20}, token=token) for token, total in totals.items()}
    scanned = case.probe("archive.scanned")
    yield
    for token, total in totals.items():
        replies[token].require("success").require_mention(total)
        values = [0, *_reports(case, token, total)]
        case.expect(values[-1] == total, "not-full", last=values[-1], total=total)
        for before, after in pairwise(values):
            case.expect(after - before <= total / 5, "long-silence", before=before, after=after, total=total)
    scanned.require([page for total in totals.values() for page in _pages({"letters": 20, "deeds": total - 20})])


def nothing_to_report(case: Case) -> Iterator[None]:
    count = case.number(3, 2, 9)
    unasked, empty = _scan(case, {"letters": count}, token=None), _scan(case, {"empty": 0}, token=case.word("job-1"))
    yield
    unasked.require("success").require_mention(count)
    empty.require("success").require_mention(0)
