"""Comparing JSON with a pattern, and saying where they first differ."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from academy.content.text import Text
from academy.grading.differences import described, pointer
from academy.grading.jsonish import as_list, as_object, close, dump, is_number, mentions
from academy.grading.messages import say

MISSING: Any = object()
_TYPES: Mapping[str, Callable[[Any], bool]] = {
    "string": lambda value: isinstance(value, str),
    "number": is_number,
    "integer": lambda value: is_number(value) and isinstance(value, int),
    "boolean": lambda value: isinstance(value, bool),
    "array": lambda value: isinstance(value, list),
    "object": lambda value: isinstance(value, dict),
    "null": lambda value: value is None,
}


@dataclass(frozen=True)
class Difference:
    path: str
    found: Any
    wanted: Text
    # Where the two part, if that is easy to miss.
    pointer: Text = field(default_factory=Text)


def matches(value: Any, pattern: Any) -> bool:
    return _first_unmet(value, pattern, "", exact=False) is None


def difference(value: Any, pattern: Any, path: str = "", *, exact: bool = False) -> Difference | None:
    """An object may hold more than its pattern names, unless `exact`. Numbers compare within a tolerance."""
    if (unmet := _first_unmet(value, pattern, path, exact=exact)) is None:
        return None
    path, found, wanted = unmet
    return Difference(path, found, described(wanted), _odd_item(found, wanted) or pointer(found, wanted))


def _odd_item(value: Any, pattern: Any) -> Text:
    """What keeps a list from being the one that `$unordered` asks for."""
    wanted = as_object(pattern).get("$unordered")
    if not isinstance(value, list) or not isinstance(wanted, list):
        return Text()
    for each in wanted:
        if not any(matches(item, each) for item in value):
            return say("differs-missing-item", wanted=described(each))
    for item in value:
        if not any(matches(item, each) for each in wanted):
            return say("differs-extra-item", item=dump(item))
    return pointer(value, wanted)


def _first_unmet(value: Any, pattern: Any, path: str, *, exact: bool) -> tuple[str, Any, Any] | None:
    """The path, the value and the pattern of the first part that does not match."""
    if isinstance(pattern, dict) and len(pattern) == 1:
        ((name, operand),) = pattern.items()
        if name == "$exactly":
            return _first_unmet(value, operand, path, exact=True)
        if name in _OPERATORS:
            held = _OPERATORS[name](value, operand)
            return None if held else (path, value, pattern)
    if isinstance(pattern, dict) and isinstance(value, dict):
        unwanted = {key: {"$absent": True} for key in value if exact and key not in pattern}
        parts = [(value.get(key, MISSING), inner, f"{path}.{key}") for key, inner in (pattern | unwanted).items()]
    elif isinstance(pattern, list) and isinstance(value, list) and len(pattern) == len(value):
        parts = [(value[index], inner, f"{path}[{index}]") for index, inner in enumerate(pattern)]
    else:
        return None if _equal(value, pattern) else (path, value, pattern)
    return next(filter(None, (_first_unmet(*part, exact=exact) for part in parts)), None)


def unknown_operators(pattern: Any) -> list[str]:
    known = {*_OPERATORS, "$exactly", "$ref", "$defs", "$schema"}
    own = [key for key in as_object(pattern) if key.startswith("$") and key not in known]
    inner = [*as_object(pattern).values(), *as_list(pattern)]
    return own + [key for each in inner for key in unknown_operators(each)]


def _equal(value: Any, wanted: Any) -> bool:
    if is_number(value) and is_number(wanted):
        return close(value, wanted)
    return type(value) is type(wanted) and bool(value == wanted)


def _contains(value: Any, wanted: Any) -> bool:
    if isinstance(value, str):
        return (isinstance(wanted, str) or is_number(wanted)) and mentions(value, wanted)
    return any(matches(item, wanted) for item in as_list(value))


def _unordered(value: Any, wanted: list[Any]) -> bool:
    rest = list(as_list(value))
    for pattern in wanted:
        index = next((index for index, item in enumerate(rest) if matches(item, pattern)), None)
        if index is None:
            return False
        del rest[index]
    return isinstance(value, list) and not rest


_OPERATORS: Mapping[str, Callable[[Any, Any], bool]] = {
    "$absent": lambda value, _: value is MISSING,
    "$any": lambda value, _: value not in (MISSING, None, "", [], {}),
    "$between": lambda value, limits: is_number(value) and limits[0] <= value <= limits[1],
    "$contains": _contains,
    "$not": lambda value, pattern: not matches(value, pattern),
    "$one_of": lambda value, patterns: any(matches(value, pattern) for pattern in patterns),
    "$type": lambda value, name: _TYPES[name](value),
    "$unordered": _unordered,
}
