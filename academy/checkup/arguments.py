"""Valid, missing, wrong and extreme arguments for a tool, made from its own input schema.

The schema comes from untrusted code, so nothing here follows a remote reference, runs its patterns or trusts its sizes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, Literal

from academy.grading.jsonish import as_list, as_object, dump, is_number

Kind = Literal["valid", "missing", "wrong", "extreme"]

MOST_CALLS = 24
_DEEPEST = 3
_MOST_MEMBERS = 20
_LONG_TEXT = 2_000
_LARGE_NUMBER = 1_000_000
# The first that matches a string's format, or else its name, gives a value that gets past a check of its shape.
_TEXTS = {
    r"date-time|timestamp": "2026-01-15T09:30:00Z",
    r"date|\bday\b": "2026-01-15",
    r"\btime\b": "09:30:00",
    r"email": "ada@example.org",
    r"\bur[il]\b": "https://example.org/",
    r"uuid": "123e4567-e89b-42d3-a456-426614174000",
    r"path|file": "example.txt",
}


@dataclass(frozen=True)
class Arguments:
    kind: Kind
    values: dict[str, Any]


def arguments_for(schema: Any) -> list[Arguments]:
    """Up to MOST_CALLS sets of arguments, each of which differs from a valid one in one way."""
    reader = _Reader(as_object(schema))
    properties = dict(list(reader.properties(reader.root).items())[:_MOST_MEMBERS])
    required = [name for name in properties if name in as_list(reader.root.get("required"))]
    every = {name: reader.example(member, name) for name, member in properties.items()}
    valid = {name: every[name] for name in required}
    changes = [
        [Arguments(kind, valid | {name: value}) for kind, value in reader.unusual(member)]
        for name, member in properties.items()
    ]
    missing = [Arguments("missing", {n: v for n, v in valid.items() if n != name}) for name in required[:2]]
    # The arguments take turns, so that the last are tried too.
    changed = [each for each in chain.from_iterable(zip_longest(*changes)) if each]
    found = [Arguments("valid", valid), Arguments("valid", every), *missing, *changed]
    distinct = {dump(each.values): each for each in reversed(found)}
    return [each for each in found if distinct[dump(each.values)] is each][:MOST_CALLS]


class _Reader:
    def __init__(self, root: dict[str, Any]) -> None:
        self.root = root

    def properties(self, schema: dict[str, Any]) -> dict[str, Any]:
        return as_object(schema.get("properties"))

    def example(self, schema: Any, name: str, depth: int = 0) -> Any:
        schema = self._resolved(schema)
        given = [*as_list(schema.get("examples")), schema.get("const"), *as_list(schema.get("enum"))]
        for value in [*given, schema.get("default")]:
            if value is not None and len(dump(value)) <= _LONG_TEXT:
                return value
        match schema["type"]:
            case "integer" | "number":
                return _within(schema, 2)
            case "boolean":
                return True
            case "array" if depth < _DEEPEST:
                items = as_list(schema.get("prefixItems")) or [schema.get("items")] * _size(schema, "minItems", 1)
                return [self.example(item, name, depth + 1) for item in items[:3]]
            case "object" if depth < _DEEPEST:
                members = list(self.properties(schema).items())[: _MOST_MEMBERS // (1 + depth * 2)]
                return {key: self.example(member, key, depth + 1) for key, member in members}
            case "array" | "object":
                return None
        subject = f"{schema.get('format', '')} {name}".replace("_", " ").lower()
        text = next((text for pattern, text in _TEXTS.items() if re.search(pattern, subject)), "example")
        return text.ljust(_size(schema, "minLength", 0), "x")[: _size(schema, "maxLength", _LONG_TEXT)]

    def unusual(self, schema: Any) -> Iterator[tuple[Kind, Any]]:
        schema = self._resolved(schema)
        yield from (("valid", value) for value in as_list(schema.get("enum"))[1:3] if len(dump(value)) <= _LONG_TEXT)
        match schema["type"]:
            case "integer" | "number":
                yield from (("extreme", _within(schema, number)) for number in (0, -1, _LARGE_NUMBER))
            case "boolean":
                yield "valid", False
            case "array":
                yield "extreme", []
            case "object":
                yield "extreme", {}
            case "string":
                yield from (("extreme", text) for text in ("", "ñandú 🙂 'x\"", "x" * _LONG_TEXT))
        yield "wrong", ([1] if schema["type"] in ("string", "boolean") else "many")

    def _resolved(self, schema: Any) -> dict[str, Any]:
        """The schema with its references and its first choice of type written out."""
        found = as_object(schema)
        for _step in range(_DEEPEST):
            choices = [*as_list(found.get("anyOf")), *as_list(found.get("oneOf")), *as_list(found.get("allOf"))]
            target = as_object(self.root.get("$defs")).get(str(found.get("$ref")).removeprefix("#/$defs/"))
            inner = next((each for each in [target, *choices] if each and as_object(each).get("type") != "null"), None)
            own = {key: value for key, value in found.items() if key not in ("anyOf", "oneOf", "allOf", "$ref")}
            found = as_object(inner) | own
        kinds = as_list(found.get("type")) or [found.get("type")]
        return found | {"type": next((kind for kind in kinds if kind not in (None, "null")), "string")}


def _within(schema: dict[str, Any], number: float) -> float:
    """The nearest number that the schema allows."""
    for key, step in (("minimum", 0), ("exclusiveMinimum", 1)):
        number = max(number, schema[key] + step) if is_number(schema.get(key)) else number
    for key, step in (("maximum", 0), ("exclusiveMaximum", 1)):
        number = min(number, schema[key] - step) if is_number(schema.get(key)) else number
    return number


def _size(schema: dict[str, Any], key: str, default: int) -> int:
    size = schema.get(key)
    return min(size, _LONG_TEXT) if isinstance(size, int) and size > 0 else default
