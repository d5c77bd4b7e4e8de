"""The change from one text to another, line by line."""

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_CONTEXT_LINES = 3


class Line(NamedTuple):
    change: Literal["same", "removed", "added"]
    # In the earlier text for a removed line, and otherwise in the later.
    number: int
    text: str


def hunks_between(before: str, after: str) -> list[list[Line]]:
    """Each run of changes, with a few lines around it."""
    old, new = _lines(before), _lines(after)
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


def _lines(text: str) -> list[str]:
    """As an editor numbers them. `splitlines` would also break at a form feed or a U+2028."""
    return text.removesuffix("\n").split("\n") if text else []
