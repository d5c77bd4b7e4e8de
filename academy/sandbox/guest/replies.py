"""Lets a step use an earlier reply: values that were kept from it, and questions that it asked."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

from . import formats, host

Step = Mapping[str, Any]

_MOST_TRIES = 50

_wanted: Mapping[str, Mapping[str, Any]] = {}
_kept: dict[str, Any] = {}
_results: dict[int, dict[str, Any]] = {}
# Requests of the server's own, which only the era of the handshake has.
questions: list[dict[str, Any]] = []


def begin_plan(wanted: Mapping[str, Mapping[str, Any]]) -> None:
    global _wanted
    _wanted = wanted
    for store in (_kept, _results, questions):
        store.clear()


def parse(text: str | bytes) -> Any:
    try:
        return from_json(text)
    except (ValueError, TypeError):
        return None


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def note_message(index: int | None, message: Mapping[str, Any]) -> None:
    """A JSON-RPC message from the server: a question, or the reply to the step `index`."""
    if "method" in message:
        if "id" in message:
            questions.append(dict(message))
        return
    if index is None:
        return
    result = _results[index] = as_object(message.get("result"))
    if _wanted:
        error, structured = as_object(message.get("error")), result.get("structuredContent")
        text = str(error.get("message", "")) or _text_of(result)
        note(index, result=result, error=error, structured=structured, text=text, body=_body(structured, text))


def note(index: int, **parts: Any) -> None:
    """Keep whatever the plan wants from these parts of the reply to the step `index`."""
    for name, wanted in _wanted.items():
        if wanted["step"] == index and name not in _kept:
            value = _at(parts, wanted["path"])
            if wanted["match"] and value is not None:
                found = re.search(wanted["match"], formats.as_text(value))
                value = found and found[1 if found.re.groups else 0]
            if value is not None:
                _kept[name] = value
                host.emit("kept", json.dumps([name, value], ensure_ascii=False))


def completed(step: Step) -> Step | None:
    """The step with earlier replies filled in, or None if one of them lacked what it needs."""
    if _wanted:
        if any(name in _wanted and name not in _kept for name in formats.placeholders_in(json.dumps(step))):
            return None
        line = {"text": formats.fill_json(step["text"], _kept)} if step["kind"] == "send" else {}
        step = formats.fill(step, _kept) | line
    if not step.get("answer"):
        return step
    message = _answer(step["answer"], as_object(parse(step["text"])))
    return message and {**step, "text": json.dumps(message, ensure_ascii=False, separators=(",", ":"))}


def _answer(answer: Mapping[str, Any], retry: dict[str, Any]) -> dict[str, Any] | None:
    if not retry:
        return {"jsonrpc": "2.0", "id": questions.pop(0)["id"], "result": answer["response"]} if questions else None
    result = _results.get(answer["step"], {})
    if result.get("resultType") != "input_required":
        return None
    # The keys are the server's own choice, so no scenario could name them.
    asked = as_object(result.get("inputRequests"))
    responses = {
        key: _share_of(answer["response"], request) if len(asked) > 1 else answer["response"]
        for key, request in asked.items()
    }
    added = {"inputResponses": responses, "requestState": result.get("requestState")}
    return retry | {"params": {name: value for name, value in added.items() if value} | retry["params"]}


def _share_of(response: dict[str, Any], request: Any) -> dict[str, Any]:
    """Of one answer to several forms, the fields that this form has."""
    if "content" not in response:
        return response
    fields = as_object(_at(request, "params.requestedSchema.properties"))
    return response | {"content": {name: value for name, value in response["content"].items() if name in fields}}


def _at(value: Any, path: str) -> Any:
    """Follow keys and indexes joined by dots. A key may itself hold dots."""
    if isinstance(value, list):
        index, _, rest = path.partition(".")
        if not re.fullmatch(r"-?[0-9]+", index) or not -len(value) <= int(index) < len(value):
            return None
        return _at(value[int(index)], rest) if rest else value[int(index)]
    for key in sorted(as_object(value), key=len, reverse=True):
        if path == key:
            return value[key]
        if path.startswith(f"{key}."):
            return _at(value[key], path.removeprefix(f"{key}."))
    return None


def _text_of(result: Mapping[str, Any]) -> str:
    blocks = result.get("content") or result.get("contents")
    return "\n".join(str(as_object(block).get("text", "")) for block in blocks) if isinstance(blocks, list) else ""


def _body(structured: Any, text: str) -> Any:
    """What the grader's `Reply.body` is."""
    if isinstance(structured, dict) and list(structured) == ["result"]:
        structured = structured["result"]
    if structured is not None and not isinstance(structured, str):
        return structured
    text = structured or text
    for brace in list(re.finditer(r"\{", text))[:_MOST_TRIES]:
        try:
            return json.JSONDecoder().raw_decode(text, brace.start())[0]
        except (ValueError, RecursionError):
            continue
    return structured
