from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object, first_object
from academy.grading.patterns import matches

TYPES = {"name": {"string"}, "celsius": {"number"}, "humidity": {"integer", "null"}}


def _types(field: Any, definitions: dict[str, Any]) -> set[str]:
    """The JSON types that a property allows, however the schema spells them."""
    found, pending, unvisited = set(), [field], dict(definitions)
    while pending:
        part = as_object(pending.pop())
        found |= {str(name) for name in as_list(part.get("type")) or [part.get("type")] if name}
        pending += as_list(part.get("anyOf")) + as_list(part.get("oneOf"))
        if "$ref" in part:
            pending.append(unvisited.pop(str(part["$ref"]).rpartition("/")[2], None))
    return found


def schema(case: Case) -> Iterator[None]:
    listing = case.request("tools/list")
    yield
    listing.require("success").require_match("tools", {"read_sensor": {"$any": True}})
    published = as_object(as_object(listing.tools["read_sensor"]).get("outputSchema"))
    properties = as_object(published.get("properties"))
    for field, wanted in TYPES.items():
        case.expect(field in properties, "no-property", field=field)
        found = _types(properties[field], as_object(published.get("$defs")))
        spelled = {"found": " | ".join(sorted(found)) or "any", "wanted": " | ".join(sorted(wanted))}
        case.expect(found == wanted, "wrong-type", field=field, **spelled)


def _read(case: Case, humidity: int | None) -> Iterator[None]:
    name, key = case.each("ferns", [case.word("ferns"), f"North {case.word('bed')}"]), f"dk_{case.word('demo')}"
    celsius = case.each(21.5, [case.number(-3, -9, -1) - 0.25, 0.0])
    row = {"celsius": str(celsius), "humidity": "" if humidity is None else str(humidity), "device_key": key}
    case.seed({"greenhouse.sensors": {name: row}})
    reply = case.call("read_sensor", {"name": name})
    yield
    wanted = {"$exactly": {"name": name, "celsius": celsius, "humidity": humidity}}
    reply.require("success").require_absence(key).require_match("structured", wanted)
    case.expect(matches(first_object(reply.text), wanted), "text-differs", text=reply.text)


def full_reading(case: Case) -> Iterator[None]:
    yield from _read(case, case.each(64, [case.number(64, 1, 99), 100]))


def no_humidity(case: Case) -> Iterator[None]:
    yield from _read(case, None)


def bone_dry(case: Case) -> Iterator[None]:
    yield from _read(case, 0)
