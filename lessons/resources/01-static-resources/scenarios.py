from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object


def listed(case: Case) -> Iterator[None]:
    listing, tools = case.request("resources/list"), case.request("tools/list")
    yield
    listing.require("success")
    resources = {str(item.get("uri")): item for item in map(as_object, as_list(listing.result.get("resources")))}
    for uri in ("dome://rules", "dome://roof", "dome://notices"):
        case.expect(uri in resources, "not-listed", uri=uri)
        for field in ("title", "description"):
            case.expect(resources[uri].get(field), "unlabelled", uri=uri, field=field)
    case.expect("get_rules" not in tools.tools, "tool-remains")
