"""The change from one attempt's code to the next."""

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_CONTEXT_LINES = 3


class Line(NamedTuple):
    change: Literal["same", "removed", "added"]
    # In the earlier code for a removed line, and otherwise in the later.
    number: int
    text: str


def hunks_between(before: str, after: str) -> list[list[Line]]:
    old, new = before.removesuffix("\n").split("\n"), after.removesuffix("\n").split("\n")
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        lines = []
        for tag, old_start, old_end, new_start, new_end in group:
            if tag != "equal":
                lines += [Line("removed", index + 1, old[index]) for index in range(old_start, old_end)]
            change: Literal["same", "added"] = "same" if tag == "equal" else "added"
            lines += [Line(change, index + 1, new[index]) for index in range(new_start, new_end)]
        hunks.append(lines)
    return hunks
