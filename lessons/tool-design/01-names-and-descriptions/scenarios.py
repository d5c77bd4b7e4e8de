from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object

STATUSES = ["any", "paid", "shipped", "cancelled"]


def choices(case: Case) -> Iterator[None]:
    listing = case.request("tools/list")
    guess = case.call("search_orders", {"customer": "Ana Ruiz", "status": "sent"})
    yield
    listing.require("success")
    schema = as_object(as_object(listing.tools.get("search_orders")).get("inputSchema"))
    status = as_object(as_object(schema.get("properties")).get("status"))
    # An `Enum` class is as good as a `Literal`, and its values may be kept under `$defs`.
    defined = as_object(schema.get("$defs")).get(str(status.get("$ref")).rpartition("/")[2])
    values = as_list((as_object(defined) | status).get("enum"))
    case.expect(sorted(map(str, values)) == sorted(STATUSES), "choices")
    case.expect(status.get("default") == "any", "default")
    guess.require("tool_error")
