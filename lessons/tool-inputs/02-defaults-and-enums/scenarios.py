from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object
from academy.grading.readings import require_match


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
    listing.require("success").require_match("tools", {"order_coffee": {"inputSchema": {"required": ["customer"]}}})
    root = listing.tools["order_coffee"]["inputSchema"]
    size = _resolved(as_object(root.get("properties")).get("size"), root)
    choices = {"enum": {"$unordered": ["small", "medium", "large"]}, "default": "medium"}
    require_match(size, choices, path="size", call=listing.call)
    sugars = _resolved(as_object(root.get("properties")).get("sugars"), root)
    require_match(sugars, {"type": "integer"}, path="sugars", call=listing.call)


def null_size(case: Case) -> Iterator[None]:
    reply = case.call("order_coffee", {"customer": "Em", "size": None, "sugars": 1})
    orders = case.probe("cafe.orders")
    yield
    reply.require("tool_error" if reply.failed else "success")
    orders.require([] if reply.failed else [{"customer": "Em", "size": "medium", "sugars": 1}])
