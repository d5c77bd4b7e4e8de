"""Filters for verdicts and the messages behind them, all of which a learner's program may have written."""

import re
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from academy.content.text import Text
from academy.grading.jsonish import as_object, parse
from academy.grading.records import Exercise
from academy.grading.verdict import Exchange, Verdict

register = template.Library()

_CODE_SPAN = re.compile(r"`([^`]+)`")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|(\{\s*\}|\[\s*\])|([{\[])|([}\]])|(,)|([^\s,\]}]+)')
# Indentation grows with the square of the depth.
_DEEPEST = 12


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
def scenario_groups(holder: Verdict | Exercise) -> list[dict[str, Any]]:
    """The required scenarios, and then the stretch goals if there are any."""
    groups = {required: [s for s in holder.scenarios if s.required == required] for required in (True, False)}
    return [{"required": required, "scenarios": members} for required, members in groups.items() if members]
