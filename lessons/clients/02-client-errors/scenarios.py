from collections.abc import Iterator
from typing import Any

from academy.grading.case import Case


def _relay(case: Case, end: str, texts: list[str], wanted: dict[str, Any]) -> Iterator[None]:
    tools = {"success": case.word("track"), "failure": case.word("redirect"), "invalid": case.word("weigh")}
    case.seed({"courier.tool_for": tools, "courier.texts": texts})
    name, arguments = tools.get(end) or case.word("teleport"), {"parcel": case.word("P-1")}
    reply = case.invoke("relay", {"$client": "courier.server"}, name, arguments)
    yield
    reply.require("returned").require_match("value", wanted)
    calls = [message.get("params", {}) for message in case.sent if message.get("method") == "tools/call"]
    case.expect([(call.get("name"), call.get("arguments")) for call in calls] == [(name, arguments)], "one-call")


def success(case: Case) -> Iterator[None]:
    texts = [f"Error in the {case.word('address')} corrected.", case.word("Out for delivery.")]
    texts = case.each(texts, [texts, []])
    yield from _relay(case, "success", texts, {"status": "ok", "text": "\n".join(texts)})


def tool_error(case: Case) -> Iterator[None]:
    texts = [case.word("That depot is closed."), case.word("Choose North or East.")]
    texts = case.each(texts, [texts, []])
    yield from _relay(case, "failure", texts, {"status": "tool_error", "text": "\n".join(texts)})


def protocol_error(case: Case) -> Iterator[None]:
    code, text = case.each(-32602, [-32603, -32601, 4290]), case.word("Unknown tool: teleport")
    case.seed({"courier.code": code})
    yield from _relay(case, "refused", [text], {"status": "protocol_error", "text": text, "code": code})


def invalid_result(case: Case) -> Iterator[None]:
    yield from _relay(case, "invalid", [case.word("heavy")], {"status": "invalid_result", "text": {"$any": True}})


def own_bug(case: Case) -> Iterator[None]:
    bug = case.each("KeyError", ["TypeError", "ValueError"])
    case.seed({"courier.bug": bug})
    reply = case.invoke("relay", {"$ref": "courier.buggy_client"}, "track", {"parcel": "P-1"})
    yield
    case.expect(reply.outcome == "raised" and bug in reply.text, "swallowed", bug=bug)
