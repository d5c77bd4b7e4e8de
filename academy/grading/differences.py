"""Words for a failed comparison: where it failed, what the pattern asks for, and how the value differs."""

import os
import re
from collections.abc import Sequence
from typing import Any

from academy.content.text import Text
from academy.grading.jsonish import as_list, as_object, dump
from academy.grading.messages import fill, say

OPERATORS = ("$absent", "$any", "$between", "$contains", "$exactly", "$not", "$one_of", "$type", "$unordered")
# The parts of a reply, and the observations, that only the grader has a name for.
_LISTS = ("events", "items", "launches", "notifications", "sent", "spans", "upstream")
_PARTS = (*_LISTS, "body", "headers", "http_body", "log", "output", "question", "return", "sizes", "text", "tools")
_ALIASES = {"structured": "structuredContent", "value": "return"}
_INDEX = re.compile(r"\[(\d+)\]\.?")
_MOST_LISTED = 6
# Two texts this short can be compared at a glance, unless they differ in what is hard to see.
_SHORT = 20
_CONTEXT = 15


def place(path: str) -> Text:
    """A path such as `body.items[0]`, whose first name is the grader's, as the learner would say it."""
    root, rest = re.split(r"(?=[.\[])|$", path, maxsplit=1)
    root = _ALIASES.get(root, root)
    written, rest = root + rest, rest.removeprefix(".")
    if root == "tools" and rest:
        tool, _, member = rest.partition(".")
        whole, rest = say("place-tool", tool=tool), member
    elif root in _LISTS and (index := _INDEX.match(rest)):
        whole, rest = say("place-item", number=int(index[1]) + 1, whole=say(f"place-{root}")), rest[index.end() :]
    elif root in _PARTS:
        whole = say(f"place-{root}")
    else:
        return quoted(written)
    return say("place-within", member=rest, whole=whole) if rest else whole


def described(pattern: Any) -> Text:
    """What a pattern asks for, with none of its operators."""
    if not _has_operator(pattern):
        return quoted(dump(pattern))
    if isinstance(pattern, list):
        return say("pattern-list", items=listed([described(item) for item in pattern]))
    if len(pattern) > 1 or next(iter(pattern)) not in OPERATORS:
        members = [say("pattern-member", name=name, wanted=described(inner)) for name, inner in pattern.items()]
        return say("pattern-object", members=listed(members))
    ((name, operand),) = pattern.items()
    match name:
        case "$exactly":
            return described(operand)
        case "$one_of":
            return listed([described(each) for each in operand], last="list-or")
        case "$between":
            return say("pattern-between", low=operand[0], high=operand[1])
        case "$type":
            return say("pattern-type", value=operand)
    return say(f"pattern-{name[1:]}", wanted=described(operand))


def pointer(found: Any, pattern: Any) -> Text:
    """A sentence on where the value departs from the pattern, if the eye could miss it."""
    if isinstance(found, list) and isinstance(pattern, list) and len(found) != len(pattern):
        return say("differs-length", found=len(found), wanted=len(pattern))
    texts = [each for each in as_list(as_object(pattern).get("$one_of", [pattern])) if isinstance(each, str)]
    if isinstance(found, str) and texts:
        return _text_pointer(found, max(texts, key=lambda text: _shared(found, text)))
    return Text()


def _text_pointer(found: str, wanted: str) -> Text:
    if found.casefold() == wanted.casefold():
        return say("differs-case")
    same = _shared(found, wanted)
    only_spaces = "".join(found.split()) == "".join(wanted.split())
    if not only_spaces and (same < _CONTEXT // 2 or max(len(found), len(wanted)) <= _SHORT):
        return Text()
    tail = _shared(found[same:][::-1], wanted[same:][::-1])
    extra, lacking = found[same : len(found) - tail], wanted[same : len(wanted) - tail]
    where = say("differs-after", text=dump(found[max(0, same - _CONTEXT) : same])) if same else say("differs-start")
    code = "differs-replaced" if extra and lacking else "differs-extra" if extra else "differs-lacking"
    return say(code, where=where, extra=_opening(extra), lacking=_opening(lacking))


def _shared(one: str, other: str) -> int:
    """How many characters the two begin with in common."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071


def _opening(text: str) -> str:
    return dump(text if len(text) <= 2 * _CONTEXT else f"{text[: 2 * _CONTEXT]}…")


def quoted(code: str) -> Text:
    return say("pattern-equal", value=code)


def listed(parts: Sequence[Text], *, last: str = "list-and") -> Text:
    if len(parts) > _MOST_LISTED:
        parts = [*parts[: _MOST_LISTED - 1], say("list-more", count=len(parts) - _MOST_LISTED + 1)]
    words = parts[0] if parts else Text()
    for part in parts[1:-1]:
        words = fill(Text("{first}, {second}"), {"first": words, "second": part})
    return say(last, first=words, second=parts[-1]) if len(parts) > 1 else words


def _has_operator(pattern: Any) -> bool:
    members = as_object(pattern)
    is_one = len(members) == 1 and next(iter(members)) in OPERATORS
    return is_one or any(map(_has_operator, [*members.values(), *as_list(pattern)]))
