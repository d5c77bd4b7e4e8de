from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def sent_in(trace_id: str) -> dict[str, str]:
    return {"traceparent": f"00-{trace_id}-00f067aa0ba902b7-01"}


def require_continued(case: Case, request: dict[str, Any], spans: list[dict[str, Any]], trace_id: str) -> None:
    sent = request["headers"].get("traceparent")
    case.expect(sent, "no-header")
    case.expect(sent.startswith(f"00-{trace_id}-"), "other-trace", sent=sent, trace_id=trace_id)
    case.expect(any(sent.startswith(f"00-{trace_id}-{span['span_id']}-") for span in spans), "other-span", sent=sent)


def passes_it_on(case: Case) -> Iterator[None]:
    first = f"a{case.random.getrandbits(124):031x}" if case.hidden else TRACE
    second = "7c1e5d0a9b3f48e2a6d4c8b0f2e19375"
    found = case.call("track", {"parcel": "P-200"}, meta=sent_in(first))
    unknown = case.call("track", {"parcel": "P-999"}, meta=sent_in(second))
    requests, spans = case.observe("upstream"), case.observe("spans")
    yield
    found.require("success").require_match("body", "Quito")
    unknown.require("tool_error")
    requests.require_match([{"query": {"parcel": "P-200"}}, {"query": {"parcel": "P-999"}}])
    for request, trace_id in zip(requests.value, [first, second], strict=True):
        require_continued(case, request, spans.value, trace_id)


def reference(case: Case) -> Iterator[None]:
    trace_id, trouble = case.each((TRACE, "503"), [("000" + TRACE[3:], "unreachable"), (TRACE[::-1], "slow")])
    case.seed({"carrier.trouble": trouble})
    reply = case.call("track", {"parcel": "P-100"}, meta=sent_in(trace_id))
    yield
    reply.require("tool_error").require_mention(trace_id)


def new_trace(case: Case) -> Iterator[None]:
    meta = case.each({}, [{"traceparent": "hello"}, sent_in("0" * 32)])
    case.seed({"carrier.trouble": "503"})
    reply = case.call("track", {"parcel": "P-100"}, meta=meta)
    requests, spans = case.observe("upstream"), case.observe("spans")
    yield
    reply.require("tool_error")
    requests.require_match({"$contains": {"path": "/track"}})
    spans.require_match({"$contains": {"name": "tools/call track"}})
    trace_id = next(span["trace_id"] for span in spans.value if span["name"] == "tools/call track")
    require_continued(case, requests.value[0], spans.value, trace_id)
    reply.require_mention(trace_id)
