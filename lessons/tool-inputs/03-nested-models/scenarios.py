from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object
from academy.grading.readings import require_match

FIELDS = {
    "label": {"type": "string"},
    "kilos": {"type": "number", "exclusiveMinimum": 0, "maximum": 30},
    "fragile": {"type": "boolean"},
}


def _resolved(schema: Any, root: dict[str, Any]) -> dict[str, Any]:
    """A class or a type alias moves part of a schema to `$defs`, and `| None` moves it into `anyOf`."""
    found = as_object(schema)
    for _ in range(4):
        own = {key: value for key, value in found.items() if key not in ("$ref", "anyOf")}
        options = [option for option in as_list(found.get("anyOf")) if option != {"type": "null"}]
        if "$ref" in found:
            found = as_object(as_object(root.get("$defs")).get(str(found["$ref"]).rpartition("/")[2])) | own
        elif len(options) == 1:
            found = as_object(options[0]) | own
    return found


def schema(case: Case) -> Iterator[None]:
    listing = case.request("tools/list")
    yield
    listing.require("success").require_match("tools", {"book_pickup": {"inputSchema": {"$type": "object"}}})
    root = listing.tools["book_pickup"]["inputSchema"]
    parcels = _resolved(as_object(root.get("properties")).get("parcels"), root)
    parcel = _resolved(parcels.get("items"), root)
    fields = {name: _resolved(field, root) for name, field in as_object(parcel.get("properties")).items()}
    case.expect(fields, "no-shape")
    require_match(fields, FIELDS, path="parcels.items.properties", call=listing.call)
    case.expect(fields.keys() == FIELDS.keys(), "other-keys", names=list(fields))
    require_match(parcel, {"required": {"$unordered": ["label", "kilos"]}}, path="parcels.items", call=listing.call)
    require_match(parcels, {"minItems": 1, "maxItems": 5}, path="parcels", call=listing.call)
