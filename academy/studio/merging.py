"""Three-way merges of two edits to one text."""

import re

from merge3 import Merge3

_OPENING, _MIDDLE, _CLOSING = "<<<<<<< (1)", "=======", ">>>>>>> (2)"
MARKER = re.compile(f"^({re.escape(_OPENING)}|{re.escape(_CLOSING)})$", re.MULTILINE)

_LINK_TARGET = re.compile(r"(\]\(|\]: *)([\w.][\w./-]*/[\w./-]*)(.?)", re.DOTALL)


def merge(base: str, first: str, second: str) -> str | None:
    """The text with both edits in it, or None if they touch the same or neighbouring lines."""
    merged: list[str] = []
    for group in Merge3(_pieces(base), _pieces(first), _pieces(second)).merge_groups():
        if group[0] == "conflict":
            return None
        merged += group[1]
    return "".join(merged).removesuffix("\n")


def merge_with_markers(base: str, first: str, second: str) -> str:
    """The text with both edits in it. Where they clash, both versions stand between marker lines."""
    lines = Merge3(_lines(base), _lines(first), _lines(second)).merge_lines(
        start_marker=_OPENING, mid_marker=_MIDDLE, end_marker=_CLOSING, reprocess=True
    )
    return "".join(lines).removesuffix("\n")


def _lines(text: str) -> list[str]:
    """Every line ends in a newline, the last one too, so that a marker always begins a line."""
    return [f"{line}\n" for line in text.split("\n")]


def _pieces(text: str) -> list[str]:
    """Lines, cut around the targets of relative links.

    Moving a lesson rewrites those targets, and that must not clash with an edit to the words around them.
    """
    return [piece for line in _lines(text) for piece in _LINK_TARGET.split(line) if piece]
