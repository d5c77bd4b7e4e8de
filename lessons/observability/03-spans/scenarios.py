import json
from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case

KEY = "ck-4417-violet"
CLASSES = {"timeout": "TimeoutError", "refused": "ConnectionRefusedError", "denied": "PermissionError"}


def quotes(case: Case, carriers: dict[str, dict[str, Any]]) -> Iterator[None]:
    address = case.word("12 Harbour Road")
    case.seed({"rates.carriers": carriers})
    reply = case.call("quote", {"address": address})
    spans = case.observe("spans")
    yield
    prices = {name: carrier["price"] for name, carrier in carriers.items() if "price" in carrier}
    reply.require("success").require_match("body", {"$exactly": prices})

    recorded = json.dumps(spans.value)
    case.expect(KEY not in recorded and "/price?" not in recorded, "leaks-message")
    case.expect(address not in recorded, "leaks-address")
    ours = [span for span in spans.value if span["name"] == "ask carrier"]
    case.expect(len(ours) == len(carriers), "count", wanted=len(carriers), count=len(ours))
    for name, carrier in carriers.items():
        span = next((span for span in ours if span["attributes"].get("carrier.name") == name), {})
        case.expect(span, "unnamed", name=name)
        case.expect(span["parent"] == "tools/call quote", "parent", name=name)
        seconds = carrier["seconds"]
        case.expect(abs(span["seconds"] - seconds) < 0.5, "duration", name=name, wanted=seconds, got=span["seconds"])
        has_failed = "fails" in carrier
        case.expect((span["status"] == "error") == has_failed, "unmarked" if has_failed else "marked", name=name)
        key, wanted = ("error.type", CLASSES[carrier["fails"]]) if has_failed else ("carrier.price", carrier["price"])
        got = span["attributes"].get(key)
        case.expect(got == wanted, "attribute", name=name, key=key, wanted=json.dumps(wanted), got=json.dumps(got))


def all_answer(case: Case) -> Iterator[None]:
    first = {"seconds": 1, "price": case.number(12, 10, 99)}
    yield from quotes(case, {case.word("swift"): first, "heron": {"seconds": 3, "price": case.each(9, [0])}})


def one_fails(case: Case) -> Iterator[None]:
    failing = {"seconds": 3, "fails": case.each("timeout", ["refused", "denied"])}
    working = {"seconds": 1, "price": 12}
    order = case.each([working, failing, working], [[failing, working, working], [failing, failing, failing]])
    yield from quotes(case, dict(zip(["swift", "tortoise", "heron"], order, strict=True)))
