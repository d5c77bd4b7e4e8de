from base64 import b64encode
from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.jsonish import as_object, dump, parse
from academy.grading.readings import Reply


def _read(case: Case, uri: str) -> tuple[Reply, str]:
    exhibit = case.word("astrolabe")
    case.seed({"museum.exhibit": exhibit})
    return case.request("resources/read", {"uri": uri}), exhibit


def _data(case: Case, reply: Reply, field: str) -> str:
    reply.require("success").require_match("result", {"contents": [{"$type": "object"}]})
    item = as_object(reply.result["contents"][0])
    case.expect(field in item, f"not-{field}")
    return str(item[field])


def catalogue(case: Case) -> Iterator[None]:
    reply, exhibit = _read(case, "museum://catalogue")
    yield
    text, wanted = _data(case, reply, "text"), {"exhibit": exhibit, "on_display": True, "lent_to": None}
    case.expect(parse(text) == wanted, "not-json", text=text, wanted=dump(wanted))
    reply.require_match("result", {"contents": [{"mimeType": "application/json"}]})


def floor_plan(case: Case) -> Iterator[None]:
    reply, exhibit = _read(case, "museum://floor-plan")
    yield
    case.expect(_data(case, reply, "blob") == b64encode(b"\x89PNG" + exhibit.encode()).decode(), "wrong-bytes")
    reply.require_match("result", {"contents": [{"mimeType": "image/png"}]})


def labels(case: Case) -> Iterator[None]:
    reply, exhibit = _read(case, "museum://labels")
    yield
    _data(case, reply, "text")
    wanted = {"text": f"exhibit,room\n{exhibit},Salón pequeño", "mimeType": "text/csv"}
    reply.require_match("result", {"contents": [wanted]})
