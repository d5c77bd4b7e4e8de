from collections.abc import Iterator

from academy.grading.case import Case

PARAMETERS = {"find_items": "word", "report_item": "item"}


def listed(case: Case) -> Iterator[None]:
    listing = case.request("tools/list")
    yield
    listing.require("success")
    case.expect(listing.tools.keys() == PARAMETERS.keys(), "other-tools", names=list(listing.tools))
    for name, parameter in PARAMETERS.items():
        listing.require_match("tools", {name: {"inputSchema": {"properties": {parameter: {"type": "string"}}}}})


def described(case: Case) -> Iterator[None]:
    listing = case.request("tools/list")
    yield
    listing.require("success")
    descriptions = set()
    for name in PARAMETERS:
        description = str(listing.tools.get(name, {}).get("description") or "").strip()
        case.expect(description, "no-description", tool=name)
        descriptions.add(description)
    case.expect(len(descriptions) == len(PARAMETERS), "same-description")
