"""Careful reading of JSON and prose that a learner's program wrote, which may be anything at all."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeGuard

TOLERANCE = 1e-6
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Each try may scan the rest of the text, so a reply made of braces must not get one try per brace.
_MOST_TRIES = 50


def parse(text: str) -> Any:
    """The value, or None if the text is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def first_object(text: str) -> dict[str, Any] | None:
    for brace in islice(re.finditer(r"\{", text), _MOST_TRIES):
        try:
            return as_object(json.JSONDecoder().raw_decode(text, brace.start())[0])
        except (ValueError, RecursionError):
            continue
    return None


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def close(left: float, right: float) -> bool:
    try:
        return math.isclose(left, right, rel_tol=0, abs_tol=TOLERANCE)
    except OverflowError:
        return False


def leaves(value: Any) -> Iterator[Any]:
    """Every key and plain value, however deep."""
    pending = [value]
    while pending:
        match pending.pop():
            case dict() as members:
                pending += [*members, *members.values()]
            case list() as items:
                pending += items
            case leaf:
                yield leaf


def mentions(value: Any, wanted: str | float) -> bool:
    """Whether a word (in any case) or a number (200, 200.0 or 200,00; sign aside) is anywhere in the value."""
    if isinstance(wanted, str):
        return any(wanted.casefold() in str(leaf).casefold() for leaf in leaves(value))
    return any(close(abs(number), abs(wanted)) for leaf in leaves(value) for number in _numbers_in(leaf))


def _numbers_in(leaf: Any) -> Iterator[float]:
    if is_number(leaf):
        yield leaf
    elif isinstance(leaf, str):
        for found in _NUMBER.finditer(leaf):
            whole = _readings(found[0])
            yield from whole
            # A comma also parts two numbers, as in `(200,999.0)` or `12.5,13.5`.
            if not whole or leaf.endswith(("(", "[", "{"), 0, found.start()):
                yield from (number for part in found[0].split(",") for number in _readings(part))


def _readings(written: str) -> list[float]:
    """With a decimal point, and with a decimal comma."""
    return [
        float(written.replace(thousands, "").replace(point, "."))
        for point, thousands in (".,", ",.")
        if re.fullmatch(rf"\d+(?:[{thousands}]\d{{3}})*(?:[{point}]\d+)?", written)
    ]
