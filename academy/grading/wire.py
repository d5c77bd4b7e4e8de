"""JSON-RPC lines: writing requests, and pairing them with their replies."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from academy.content.protocol import MODERN_META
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

    @property
    def outcome(self) -> Outcome:
        if self.sent is None or (self.received is None and "method" in self.request and "id" not in self.request):
            return "notification"
        if self.received is None:
            return "no_reply"
        if "error" in self.reply:
            return "protocol_error"
        return "tool_error" if as_object(self.reply.get("result")).get("isError") is True else "success"

    @property
    def seconds(self) -> float:
        return max(0, round(self.received.at - self.sent.at, 2)) if self.sent and self.received else 0

    def exchange(self) -> Exchange:
        return Exchange(
            sent=self.sent.text if self.sent else "",
            received=self.received.text if self.received else None,
            outcome=self.outcome,
            summary=summarise(self.request if self.sent else self.reply) or brief(self.sent.text if self.sent else ""),
            model_sees=text_of(as_object(self.reply.get("result"))),
            seconds=self.seconds,
        )


def pair_up(events: Iterable[Event]) -> list[Pair]:
    pairs: list[Pair] = []
    for event in events:
        if event.kind == "sent":
            pairs.append(Pair(event, None, as_object(parse(event.text)), {}))
        elif event.kind == "received":
            reply = as_object(parse(event.text))
            if asked := _answered_by(reply, pairs):
                asked.received, asked.reply = event, reply
            else:
                pairs.append(Pair(None, event, {}, reply))
    return pairs


def _answered_by(reply: dict[str, Any], pairs: list[Pair]) -> Pair | None:
    if "result" not in reply and "error" not in reply:
        return None
    waiting = (pair for pair in reversed(pairs) if pair.sent and not pair.received)
    if reply.get("id") is None:
        # The server could not read the id, so this answers the line just sent.
        return next(waiting, None)
    return next((pair for pair in waiting if pair.request.get("id") == reply["id"]), None)


def exchanges(events: Iterable[Event]) -> tuple[Exchange, ...]:
    return tuple(pair.exchange() for pair in pair_up(events))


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
