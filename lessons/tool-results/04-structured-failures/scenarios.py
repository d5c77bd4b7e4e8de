from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import first_object
from academy.grading.patterns import matches

NAMES = ("Luz", "Bru", "Kai", "Em", "Ana")


def _remind(case: Case, fates: list[str]) -> Iterator[None]:
    """Each fate is `sent` or the code of a failure. A variant draws other names and waits."""
    # The initials are out of alphabetical order, so that a sorted report never passes.
    batch = [(name[0] + case.word(name[1:]), fate) for name, fate in zip(NAMES, fates, strict=False)]
    members = [member for member, _ in batch]
    waits = {member: case.number(30, 5, 600) for member, fate in batch if fate == "busy"}
    unknown = [member for member, fate in batch if fate == "no_address"]
    case.seed({"post.busy_for": waits, "post.without_address": unknown})
    reply = case.call("send_reminders", {"members": members})
    attempts = case.probe("post.attempts")
    again = case.call("send_reminders", {"members": members})
    yield
    sent = [member for member, fate in batch if fate == "sent"]
    failed = [_entry(member, fate, waits) for member, fate in batch if fate != "sent"]
    report = {"sent": sent, "failed": failed}
    reply.require("tool_error" if failed and not sent else "success").require_match("structured", report)
    case.expect(matches(first_object(reply.text), report), "text-differs", text=reply.text)
    attempts.require(members)
    reply.require_within(1)
    again.require_match("structured", report)


def _entry(member: str, code: str, waits: dict[str, int]) -> dict[str, Any]:
    entry = {"member": member, "code": code, "retryable": member in waits}
    return entry | {"retry_after": waits[member]} if member in waits else entry


def some_fail(case: Case) -> Iterator[None]:
    visible = ["sent", "busy", "no_address", "sent"]
    hidden = [["no_address", "sent", "busy", "no_address", "busy"], ["sent", "no_address"], ["busy", "sent"]]
    yield from _remind(case, case.each(visible, hidden))


def all_fail(case: Case) -> Iterator[None]:
    yield from _remind(case, case.each(["no_address", "busy"], [["no_address"], ["busy", "busy"]]))


def all_sent(case: Case) -> Iterator[None]:
    yield from _remind(case, ["sent", "sent"])


def nobody(case: Case) -> Iterator[None]:
    yield from _remind(case, [])
