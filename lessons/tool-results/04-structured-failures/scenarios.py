from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import first_object
from academy.grading.patterns import matches


def _remind(case: Case, fates: dict[str, str]) -> Iterator[None]:
    """Each fate is `sent` or the code of a failure. A variant draws other names, waits and order."""
    batch = [(case.word(member), fate) for member, fate in fates.items()]
    if case.hidden:
        case.random.shuffle(batch)
    members = [member for member, _ in batch]
    waits = {member: case.number(30, 5, 600) for member, fate in batch if fate == "busy"}
    unknown = [member for member, fate in batch if fate == "no_address"]
    case.seed({"post.busy_for": waits, "post.without_address": unknown})
    reply = case.call("send_reminders", {"members": members})
    attempts = case.probe("post.attempts")
    yield
    sent = [member for member, fate in batch if fate == "sent"]
    failed = [_entry(member, fate, waits) for member, fate in batch if fate != "sent"]
    report = {"sent": sent, "failed": failed}
    reply.require("tool_error" if failed and not sent else "success").require_match("structured", report)
    case.expect(matches(first_object(reply.text), report), "text-differs", text=reply.text)
    attempts.require(members)


def _entry(member: str, code: str, waits: dict[str, int]) -> dict[str, Any]:
    entry = {"member": member, "code": code, "retryable": member in waits}
    return entry | {"retry_after": waits[member]} if member in waits else entry


def some_fail(case: Case) -> Iterator[None]:
    yield from _remind(case, {"Em": "sent", "Bru": "busy", "Kai": "no_address", "Luz": "sent"})


def all_fail(case: Case) -> Iterator[None]:
    yield from _remind(case, {"Kai": "no_address", "Bru": "busy"})


def all_sent(case: Case) -> Iterator[None]:
    yield from _remind(case, {"Em": "sent", "Luz": "sent"})


def nobody(case: Case) -> Iterator[None]:
    yield from _remind(case, {})
