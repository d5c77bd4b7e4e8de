"""The part of a passage that a search matched, with the matching words marked."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from academy.content.text import fold

_WORD = re.compile(r"(\w+)")
_LENGTH = 220
_LEAD_IN = 60
# Enough of a word to mark its plural and its other forms too.
_STEM = 5


def excerpt(text: str, query: str) -> SafeString:
    text = " ".join(text.split())
    stems = _stems(query)
    first = next((word.start() for word in _WORD.finditer(text) if fold(word[0]).startswith(stems)), 0)
    start = text.rfind(" ", 0, max(first - _LEAD_IN, 0)) + 1
    end = text.find(" ", start + _LENGTH)
    return marked(("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …"), query)


def marked(text: str, query: str) -> SafeString:
    stems = _stems(query)
    parts = _WORD.split(text)
    return mark_safe(
        "".join(
            format_html("<mark>{}</mark>", part) if fold(part).startswith(stems) else escape(part) for part in parts
        )
    )


def _stems(query: str) -> tuple[str, ...]:
    words = _WORD.findall(fold(query))
    # Short words are mostly articles, unless they are all there is.
    return tuple(word[:_STEM] for word in [word for word in words if len(word) > 3] or words)
