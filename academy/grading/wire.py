"""JSON-RPC lines: writing requests, and pairing them with their replies."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from academy.content.protocol import MODERN_META
from academy.grading.http_calls import HttpCall
from academy.grading.jsonish import as_list, as_object, dump, parse
from academy.grading.verdict import Exchange, Outcome
from academy.sandbox.transcripts import Event

LEGACY_REVISION = "2025-11-25"


def message_line(**members: Any) -> str:
    return json.dumps({"jsonrpc": "2.0", **members}, ensure_ascii=False, separators=(",", ":"))


def request_line(method: str, params: Mapping[str, Any] | None = None, *, id: int | str = 1) -> str:
    """A request of the current revision, in which each one carries its version and capabilities."""
    params = dict(params or {})
    params["_meta"] = {**MODERN_META, **as_object(params.get("_meta"))}
    return message_line(id=id, method=method, params=params)


@dataclass
class Pair:
    sent: Event | None
    received: Event | None
    request: dict[str, Any]
    reply: dict[str, Any]
    # What carried it, if not stdio or memory. A plain HTTP request is a pair with an empty `request`.
    http: HttpCall | None = None

    @property
    def is_outgoing(self) -> bool:
        return self.http is not None and self.http.outgoing

    @property
    def is_question(self) -> bool:
        """Whether it is a request of the server's own."""
        return self.sent is None and "method" in self.reply and "id" in self.reply

    @property
    def outcome(self) -> Outcome:
        if self.sent and self.http and self.http.status and not self.received:
            # Neither a redirect nor a page is an answer to a JSON-RPC request.
            is_page = "id" in self.request and not self.http.is_stream and self.http.body
            if self.http.status >= 300 or is_page:
                return "http_error"
            if not self.request:
                return "success"
        if self.sent is None or (self.received is None and "method" in self.request and "id" not in self.request):
            return "notification"
        if self.received is None:
            return "no_reply"
        if "error" in self.reply:
            return "protocol_error"
        result = as_object(self.reply.get("result"))
        if result.get("resultType") == "input_required":
            return "input_required"
        return "tool_error" if result.get("isError") is True else "success"

    @property
    def seconds(self) -> float:
        if self.sent and self.received:
            return max(0, round(self.received.at - self.sent.at, 2))
        return self.http.seconds if self.sent and self.http else 0

    @property
    def answer(self) -> str | None:
        """The reply's line, or else the status and body of an HTTP reply that is not a JSON-RPC one."""
        if self.received:
            return self.received.text
        return f"HTTP {self.http.status} {self.http.body}".strip() if self.http and self.http.status else None

    def exchange(self) -> Exchange:
        is_response = "method" not in self.request and "result" in self.request and self.outcome == "no_reply"
        return Exchange(
            sent=self.sent.text if self.sent else "",
            received=self.answer,
            outcome="input_required" if self.is_question else "notification" if is_response else self.outcome,
            summary=summarise(self.request if self.sent else self.reply) or brief(self.sent.text if self.sent else ""),
            model_sees=text_of(as_object(self.reply.get("result"))),
            seconds=self.seconds,
            http=self.http.exchange() if self.http else None,
        )


def pair_up(events: Iterable[Event]) -> list[Pair]:
    pairs: list[Pair] = []
    over_http: dict[str, Pair] = {}
    for event in events:
        if event.kind == "sent":
            pairs.append(Pair(event, None, as_object(parse(event.text)), {}))
        elif event.kind == "received":
            reply = as_object(parse(event.text))
            if asked := _answered_by(reply, pairs):
                asked.received, asked.reply = event, reply
            else:
                pairs.append(Pair(None, event, {}, reply))
        elif event.kind.startswith("http_"):
            number = str(as_object(parse(event.text)).get("call"))
            if event.kind == "http_request":
                over_http[number] = _begin_http(event)
                pairs.append(over_http[number])
            elif number in over_http:
                pairs += _continue_http(over_http[number], event)
    return pairs


def _begin_http(event: Event) -> Pair:
    call = HttpCall(event)
    request = _as_message(call.request_body)
    return Pair(replace(event, text=call.request_body if request else call.line), None, request, {}, call)


def _continue_http(pair: Pair, event: Event) -> Iterator[Pair]:
    """Yields what the server sent on that connection besides the reply."""
    assert pair.http
    for text in pair.http.add(event):
        if message := _as_message(text):
            if "method" in message or pair.received:
                yield Pair(None, replace(event, text=text), {}, message, pair.http)
            else:
                pair.received, pair.reply = replace(event, text=text), message


def _as_message(text: str) -> dict[str, Any]:
    """An OAuth error has an `error` too, so only `jsonrpc` marks a message."""
    message = as_object(parse(text))
    return message if "jsonrpc" in message else {}


def _answered_by(reply: dict[str, Any], pairs: list[Pair]) -> Pair | None:
    if "result" not in reply and "error" not in reply:
        return None
    waiting = (pair for pair in reversed(pairs) if pair.sent and not pair.received and not pair.http)
    if reply.get("id") is None:
        # The server could not read the id, so this answers the line just sent.
        return next(waiting, None)
    return next((pair for pair in waiting if pair.request.get("id") == reply["id"]), None)


def exchanges(events: Iterable[Event]) -> tuple[Exchange, ...]:
    return tuple(shown(pair_up(events)))


def shown(pairs: Iterable[Pair]) -> list[Exchange]:
    """What came in an event stream is shown with the request that opened it."""
    return [pair.exchange() for pair in pairs if pair.sent or not pair.http]


def replies_by_step(events: Sequence[Event]) -> list[tuple[int | None, str]]:
    """Each line from the server, in order. A reply has the step of its request, however late it came."""
    pairs = [pair for pair in pair_up(events) if not pair.is_outgoing]
    asked_at = {id(pair.received): pair.sent.step for pair in pairs if pair.sent}
    lines = [(asked_at.get(id(event), event.step), event.text) for event in events if event.kind == "received"]
    # Over HTTP, a stream's notifications come before the reply that ends it.
    over_http = [(pair.http.began.step, pair) for pair in pairs if pair.http and pair.outcome != "no_reply"]
    over_http.sort(key=lambda each: (each[0] or 0, each[1].sent is not None))
    return lines + [
        (step, pair.answer or "") for step, pair in over_http if pair.received or pair.outcome == "http_error"
    ]


def text_of(result: Mapping[str, Any]) -> str:
    """The text of a tool's result, a resource or a prompt. Other blocks appear as their type."""
    messages = [as_object(message).get("content") for message in as_list(result.get("messages"))]
    blocks = map(as_object, [*as_list(result.get("content")), *as_list(result.get("contents")), *messages])
    return "\n".join(str(block.get("text", f"[{block.get('type', 'blob')}]")) for block in blocks)


def summarise(message: Mapping[str, Any]) -> str:
    method, params = message.get("method", ""), as_object(message.get("params"))
    if method == "tools/call" and "name" in params:
        return call_text(str(params["name"]), (), as_object(params.get("arguments")))
    return brief(f"{method} {params.get('uri') or params.get('name') or ''}")


def call_text(name: str, args: Iterable[Any], kwargs: Mapping[str, Any]) -> str:
    arguments = [*map(_argument, args), *(f"{key}={_argument(value)}" for key, value in kwargs.items())]
    return f"{name}({', '.join(arguments)})"


def _argument(value: Any) -> str:
    reference = as_object(value)
    if "$client" in reference or "$ref" in reference:
        return str(reference.get("$ref", "client"))
    if isinstance(value, list):
        return f"[{', '.join(map(_argument, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dump(key)}: {_argument(member)}" for key, member in value.items()) + "}"
    return dump(value)


def brief(text: str, width: int = 240) -> str:
    return text.strip() if len(text) <= width else f"{text[: width - 1]}…"
