"""Filters for verdicts and the messages behind them, all of which a learner's program may have written."""

import base64
import re
from html import escape
from http.client import responses
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from academy.content.text import Text
from academy.grading.jsonish import as_object, dump, parse
from academy.grading.records import Exercise
from academy.grading.verdict import Exchange, Fault, HttpExchange, Verdict
from academy.grading.wire import brief

register = template.Library()

_CODE_SPAN = re.compile(r"`([^`]+)`")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|(\{\s*\}|\[\s*\])|([{\[])|([}\]])|(,)|([^\s,\]}]+)')
# Indentation grows with the square of the depth.
_DEEPEST = 12
# The headers of a response that say what the client should do next.
_TELLING_HEADERS = ("WWW-Authenticate", "Location", "Retry-After", "Allow")
_TELLING_CLAIMS = ("iss", "sub", "aud", "scope", "exp")


@register.filter
def feedback(words: Text | str) -> SafeString:
    """Plain text in the page's language, with what is in backticks as code."""
    text = words.to(get_language() or "en") if isinstance(words, Text) else words
    return mark_safe(_CODE_SPAN.sub(r"<code>\1</code>", escape(text)))


@register.filter
def pretty_json(line: str) -> SafeString:
    """A line indented and coloured. It is never decoded and written again, so each token is the one that was sent."""
    if not isinstance(parse(line), dict | list):
        return mark_safe(escape(line))
    parts, depth = [], 0
    for string, colon, empty, opening, closing, comma, literal in _TOKEN.findall(line):
        depth += bool(opening) - bool(closing)
        new_line = "\n" + "  " * min(depth, _DEEPEST)
        if colon:
            parts.append(f'<span class="json-key">{escape(string)}</span>: ')
        elif string or literal:
            parts.append(f'<span class="json-{"string" if string else "literal"}">{escape(string or literal)}</span>')
        else:
            parts.append(empty or (new_line + closing if closing else opening + comma + new_line))
    return mark_safe("".join(parts))


@register.filter
def error_in_brief(exchange: Exchange) -> str:
    error = as_object(as_object(parse(exchange.received or "")).get("error"))
    return f"{error.get('code', '')} {error.get('message', '')}".strip()


@register.filter
def questions(exchange: Exchange) -> str:
    """What a request for input says to the user."""
    message = as_object(parse(exchange.received or ""))
    requests = as_object(as_object(message.get("result")).get("inputRequests")).values() or [message]
    texts = (as_object(as_object(request).get("params")).get("message") for request in requests)
    return "\n".join(str(text) for text in texts if text)


@register.filter
def answers(exchange: Exchange) -> str:
    """What a request carries in answer to the server's questions."""
    given = as_object(as_object(as_object(parse(exchange.sent)).get("params")).get("inputResponses"))
    return "\n".join(map(dump, given.values()))


@register.filter
def bearer_token(http: HttpExchange) -> str:
    """The request's token, or its claims if it is a JWT. They are only read, not verified."""
    scheme, _, token = http.request_headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return ""
    try:
        _header, payload, _signature = token.split(".")
        claims = parse(base64.urlsafe_b64decode(f"{payload}==").decode())
    except ValueError:
        return brief(token)
    return brief(dump({name: value for name, value in as_object(claims).items() if name in _TELLING_CLAIMS}))


@register.filter
def status_line(http: HttpExchange) -> str:
    return f"{http.status} {responses.get(http.status, '')}".strip()


@register.filter
def status_tone(http: HttpExchange) -> str:
    return "badge-danger" if http.status >= 500 else "badge-warning" if http.status >= 400 else ""


@register.filter
def is_json_rpc(http: HttpExchange) -> bool:
    bodies = (http.body, *(event["data"] for event in http.events))
    return any(body.lstrip().startswith("{") and '"jsonrpc"' in body for body in bodies)


@register.filter
def telling_headers(http: HttpExchange) -> list[tuple[str, str]]:
    return [(name, http.headers[name.lower()]) for name in _TELLING_HEADERS if name.lower() in http.headers]


@register.filter
def event_in_brief(event: dict[str, Any]) -> str:
    message = as_object(parse(event["data"]))
    if "jsonrpc" not in message:
        return brief(f"{event.get('event', '')} {event['data']}")
    if "method" in message:
        return brief(f"{message['method']} {dump(message.get('params', {}))}")
    return "error" if "error" in message else "result"


@register.filter
def http_request(http: HttpExchange) -> SafeString:
    return _http_message(f"{http.method} {http.url}", http.request_headers, pretty_json(http.request_body))


@register.filter
def http_response(http: HttpExchange) -> SafeString:
    events = format_html_join("\n\n", "{}", ([_event_text(event)] for event in http.events))
    return _http_message(status_line(http), http.headers, events or pretty_json(http.body))


def _http_message(first_line: str, headers: dict[str, str], body: SafeString) -> SafeString:
    return format_html("<b>{}</b>\n{}{}{}", first_line, _fields(headers), "\n\n" if body else "", body)


def _event_text(event: dict[str, Any]) -> SafeString:
    fields = {name: event[name] for name in ("event", "id", "retry") if name in event}
    return _fields(fields | {"data": pretty_json(event["data"])})


def _fields(fields: dict[str, Any]) -> SafeString:
    return format_html_join("\n", '<span class="json-key">{}</span>: {}', fields.items())


@register.filter
def warning_of(verdict: Verdict) -> Fault | None:
    """What a learner should know even though a scenario passed."""
    warnings = (scenario.fault for scenario in verdict.scenarios if scenario.passed and scenario.fault)
    return next((warning for warning in warnings if warning != verdict.fault), None)


@register.filter
def scenario_groups(holder: Verdict | Exercise) -> list[dict[str, Any]]:
    """The required scenarios, and then the stretch goals if there are any."""
    groups = {required: [s for s in holder.scenarios if s.required == required] for required in (True, False)}
    return [{"required": required, "scenarios": members} for required, members in groups.items() if members]
