"""What a host would show a model of a server: its tools and instructions, and the text of each result."""

from dataclasses import dataclass
from typing import Any

from academy.grading.jsonish import as_list, as_object, dump, parse
from academy.grading.verdict import Exchange
from academy.learn.playground.replay import Turn


@dataclass(frozen=True)
class Result:
    # In English whatever the page's language, where it is the host's wording and not the server's.
    text: str
    is_error: bool = False


def tools_in(start: Turn) -> list[dict[str, Any]]:
    listed = (as_object(tool) for exchange in start.exchanges for tool in as_list(_result_of(exchange).get("tools")))
    return [tool for tool in listed if isinstance(tool.get("name"), str)]


def instructions_in(start: Turn) -> str:
    found = (_result_of(exchange).get("instructions") for exchange in start.exchanges)
    return next((text for text in found if isinstance(text, str)), "")


def call_in(turn: Turn) -> Exchange | None:
    """The turn's own request, among the server's notifications and its requests to other hosts."""
    return next((each for each in turn.exchanges if each.sent and not (each.http and each.http.outgoing)), None)


def result_in(turn: Turn) -> Result:
    """No traceback, log or printed output is in it, since none reaches a model."""
    call = call_in(turn)
    if call is None or call.outcome == "no_reply":
        return Result("The server did not answer.", is_error=True)
    if call.outcome in ("success", "tool_error"):
        structured = _result_of(call).get("structuredContent")
        text = call.model_sees or ("" if structured is None else dump(structured))
        return Result(text, is_error=call.outcome == "tool_error")
    if call.outcome == "protocol_error":
        error = as_object(as_object(parse(call.received or "")).get("error"))
        return Result(f"MCP error {error.get('code')}: {error.get('message')}", is_error=True)
    if call.outcome == "http_error" and call.http:
        return Result(f"The server answered HTTP {call.http.status}.", is_error=True)
    return Result("The server asked for something that this host cannot give.", is_error=True)


def _result_of(exchange: Exchange) -> dict[str, Any]:
    return as_object(as_object(parse(exchange.received or "")).get("result"))
